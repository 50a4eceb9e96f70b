package io.millrace.core.graph;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * The partitioned pages that every task of one stage writes. Any number of edges may read them.
 *
 * @param producer index of the stage that writes
 */
public record Output(int producer, int partitions, Storage storage) {
  public Output {
    checkArgument(partitions >= 0, "An output cannot have %s partitions", partitions);
  }
}
