package io.millrace.core.graph;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.ArrayList;
import java.util.List;

/**
 * The partitioned pages that every task of one stage writes. Any number of edges may read them.
 *
 * @param producer index of the stage that writes
 */
public record Output(int producer, int partitions, Storage storage) {
  public Output {
    checkArgument(partitions >= 0, "An output cannot have %s partitions", partitions);
  }

  /** The same outputs, all kept in files. */
  public static List<Output> materialized(List<Output> outputs) {
    List<Output> inFiles = new ArrayList<>();
    for (Output output : outputs) {
      inFiles.add(new Output(output.producer, output.partitions, Storage.MATERIALIZED));
    }
    return inFiles;
  }
}
