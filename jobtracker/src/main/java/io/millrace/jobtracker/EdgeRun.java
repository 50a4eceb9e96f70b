package io.millrace.jobtracker;

import io.millrace.core.graph.Storage;

/** An edge of a live job. One object, however many tasks it joins. */
final class EdgeRun {
  final int index;
  final StageRun producer;
  final StageRun consumer;
  final boolean pipelined;

  /** Whether a producer was launched since the edge was last released. */
  boolean holdsPages;

  /** Whether the pages of finished producers were released. */
  boolean released;

  EdgeRun(int index, StageRun producer, StageRun consumer, Storage storage) {
    this.index = index;
    this.producer = producer;
    this.consumer = consumer;
    this.pipelined = storage == Storage.PIPELINED;
  }
}
