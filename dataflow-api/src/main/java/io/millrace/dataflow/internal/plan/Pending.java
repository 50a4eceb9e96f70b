package io.millrace.dataflow.internal.plan;

import io.millrace.dataflow.internal.step.Step;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A dataset whose last operators have not been launched: one chain, or several after a union. Each
 * chain holds one reference to everything stored that it reads, so a pending is used up once.
 *
 * @param hashPartitions if not 0, its one chain has this many parts, divided by the key's hash
 */
public record Pending(List<Chain> chains, int hashPartitions) {
  public Pending then(Step step, Object label) {
    return then(new Link(step, label));
  }

  /** Takes over the reference to the link's side. */
  public Pending then(Link link) {
    List<Chain> longer = new ArrayList<>();
    for (Chain chain : chains) {
      if (link.side() != null && !longer.isEmpty()) {
        link.side().stored().retain();
      }
      longer.add(chain.then(link));
    }
    return new Pending(longer, hashPartitions);
  }

  /** With a task for each part. */
  public Pending isolated() {
    List<Chain> apart = new ArrayList<>();
    for (Chain chain : chains) {
      List<Part> parts = new ArrayList<>();
      for (Part part : chain.parts()) {
        parts.add(part.isolated());
      }
      apart.add(chain.over(parts));
    }
    return new Pending(apart, hashPartitions);
  }

  public Pending unpartitioned() {
    return new Pending(chains, 0);
  }

  /** The size of its input, which is the best guess at its own. */
  public long estimate() throws IOException {
    long bytes = 0;
    for (Chain chain : chains) {
      for (Part part : chain.parts()) {
        bytes += chain.bytesOf(part);
      }
    }
    return bytes;
  }

  public int partCount() {
    int count = 0;
    for (Chain chain : chains) {
      count += chain.parts().size();
    }
    return count;
  }

  /** What it reads, if it does nothing else and so is stored already. */
  public @Nullable Stored asStored() throws IOException {
    Chain chain = chains.get(0);
    Stored stored = chain.head().stored();
    return chains.size() == 1
            && chain.links().isEmpty()
            && stored != null
            && chain.parts() == stored.parts()
            && hashPartitions == stored.hashPartitions()
        ? stored
        : null;
  }

  /** The hash partitions of what it reads, whatever its steps have done to the keys since. */
  int inheritedPartitions() {
    Stored stored = chains.get(0).head().stored();
    return stored == null ? 0 : stored.hashPartitions();
  }
}
