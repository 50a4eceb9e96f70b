package io.millrace.dataflow.internal.plan;

import io.millrace.core.graph.Slice;
import io.millrace.dataflow.internal.io.Split;
import java.util.ArrayList;
import java.util.List;

/**
 * One partition of a dataset: splits of a source, or records that stages have stored.
 *
 * @param number for a hash partition, which one it is
 * @param slices one for each stage that has stored the dataset
 * @param alone whether it gets a task to itself
 */
public record Part(int number, long bytes, List<Split> splits, List<Slice> slices, boolean alone) {
  public static final Slice NOTHING = new Slice(0, 0, 0, 0);

  public Part isolated() {
    return new Part(number, bytes, splits, slices, true);
  }

  /** One partition made of neighbouring stored ones. */
  public static Part merge(int number, List<Part> parts) {
    List<Slice> slices = new ArrayList<>(parts.get(0).slices);
    long bytes = 0;
    for (Part part : parts) {
      bytes += part.bytes;
      for (int i = 0; i < slices.size(); i++) {
        slices.set(i, span(slices.get(i), part.slices.get(i)));
      }
    }
    return new Part(number, bytes, List.of(), slices, false);
  }

  public static boolean isEmpty(Slice slice) {
    return slice.firstPartition() == slice.endPartition();
  }

  private static Slice span(Slice a, Slice b) {
    if (isEmpty(a) || isEmpty(b)) {
      return isEmpty(a) ? b : a;
    }
    return new Slice(
        Math.min(a.firstProducer(), b.firstProducer()),
        Math.max(a.endProducer(), b.endProducer()),
        Math.min(a.firstPartition(), b.firstPartition()),
        Math.max(a.endPartition(), b.endPartition()));
  }
}
