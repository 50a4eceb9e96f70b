package io.millrace.core.graph;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Carries the pages of an output to the tasks of a later stage.
 *
 * @param consumer index of the stage that reads
 * @param slices one for each task of the consumer
 */
public record Edge(int output, int consumer, List<Slice> slices) {
  public Edge {
    slices = List.copyOf(slices);
  }

  /** Task {@code i} reads partition {@code i} of every producer. */
  public static Edge partitioned(int output, int producers, int consumer, int consumers) {
    List<Slice> slices = new ArrayList<>();
    for (int task = 0; task < consumers; task++) {
      slices.add(Slice.ofPartition(producers, task));
    }
    return new Edge(output, consumer, slices);
  }

  /** Every task reads partition 0 of every producer. */
  public static Edge broadcast(int output, int producers, int consumer, int consumers) {
    return new Edge(
        output, consumer, Collections.nCopies(consumers, Slice.ofPartition(producers, 0)));
  }

  /** Task {@code i} reads partition 0 of producer {@code i}. */
  public static Edge oneToOne(int output, int consumer, int tasks) {
    List<Slice> slices = new ArrayList<>();
    for (int task = 0; task < tasks; task++) {
      slices.add(Slice.ofProducer(task, 1));
    }
    return new Edge(output, consumer, slices);
  }
}
