package io.millrace.dataflow.internal.run;

import io.millrace.dataflow.internal.io.Split;
import java.io.Serializable;
import java.util.List;

/**
 * What one task reads.
 *
 * @param number its place among all tasks of the dataset, which a union spreads over stages
 * @param bytes about how much it reads
 */
public record TaskPlan(int number, long bytes, List<Partition> partitions) implements Serializable {
  /**
   * One partition.
   *
   * @param index within the stage
   * @param reads for the stage's first step, unless it has a source
   * @param sideReads for each step
   */
  public record Partition(
      int index, List<Split> splits, List<Read> reads, List<List<Read>> sideReads)
      implements Serializable {}

  /** The partitions of an edge from {@code first} up to {@code end}. */
  public record Read(int edge, int first, int end, boolean keyed) implements Serializable {}
}
