package io.millrace.jobtracker;

import io.millrace.core.graph.WiredStage;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An output of a live job. One object, however many tasks write and read it. */
final class OutputRun {
  final int index;
  final StageRun producer;
  final boolean pipelined;
  final Set<StageRun> consumers = new LinkedHashSet<>();

  /** The edges that lead from here to an open stage. */
  int openEdges;

  /** How many attempts the producer had launched when the pages were last dropped. */
  private int droppedAttempts;

  OutputRun(WiredStage.Outlet outlet, StageRun producer) {
    this.index = outlet.output();
    this.producer = producer;
    this.pipelined = outlet.isPipelined();
  }

  /** Gives up the pages that lie with workers, and says whether there were any. */
  boolean drop() {
    boolean any = pipelined && droppedAttempts < producer.counts.launched();
    droppedAttempts = producer.counts.launched();
    return any;
  }

  /** Why the pages of an attempt that succeeded cannot be read, or null if they can. */
  @Nullable String whyMissing(Attempt attempt) {
    if (!pipelined) {
      return null;
    } else if (attempt.ordinal < droppedAttempts) {
      return "Its pages were released, and are needed again";
    }
    return producer.sites.lost().contains(attempt)
        ? "Its pages were lost with tasktracker " + attempt.worker.id()
        : null;
  }
}
