package io.millrace.examples;

import io.millrace.dataflow.Dataset;
import io.millrace.dataflow.KeyedDataset;
import java.util.stream.LongStream;

/** Adjacency lists, which an iteration reads far faster than single edges. */
final class Links {
  private Links() {}

  /** For each vertex that edges leave, the target of each. */
  static KeyedDataset<Long, long[]> of(Dataset<Edge> edges) {
    return edges.keyBy(Edge::source, Edge::target).mapGroups(Links::toArray).cache();
  }

  private static long[] toArray(Long source, Iterable<Long> targets) {
    LongStream.Builder array = LongStream.builder();
    for (long target : targets) {
      array.add(target);
    }
    return array.build().toArray();
  }
}
