package io.millrace.dataflow.internal.plan;

import com.google.common.collect.ImmutableList;
import io.millrace.dataflow.io.Source;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stage that is still being put together: what it reads, and the steps fused so far. */
public record Chain(Head head, List<Part> parts, List<Link> links) {
  /**
   * What a chain reads: a source or stored records.
   *
   * @param label the source's name and place, or the edge's kind and reason
   * @param rejects where the source's bad rows go
   */
  public record Head(
      @Nullable Source<?> source,
      @Nullable RejectLog rejects,
      @Nullable Stored stored,
      String label) {}

  public Chain then(Link link) {
    return new Chain(head, parts, ImmutableList.<Link>builder().addAll(links).add(link).build());
  }

  public Chain over(List<Part> others) {
    return new Chain(head, others, links);
  }

  /** The bytes that its steps get for one partition, broadcast ones apart. */
  long bytesOf(Part part) throws IOException {
    long bytes = part.bytes();
    for (Link link : links) {
      Link.Side side = link.side();
      bytes += side == null || side.hashPartitions() == 0 ? 0 : side.partFor(part).bytes();
    }
    return bytes;
  }
}
