package io.millrace.tasktracker.exchange;

import io.millrace.core.graph.Slice;
import io.millrace.core.page.Page;
import io.millrace.core.task.PageLease;
import io.millrace.core.task.TaskMemory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Small partitions that came along with an earlier one of the same producer. A consumer of hundreds
 * of partitions would otherwise wait for a round trip for each, at each producer.
 */
final class PagesAhead {
  private static final int MAX_BYTES_A_PRODUCER = 256 << 10;
  private static final int MAX_BYTES_AN_EDGE = 8 << 20;
  private static final int SHARE_OF_MEMORY = 16;

  private record Kept(int firstPartition, List<@Nullable List<Page>> partitions) {}

  private final TaskMemory memory;
  private final Map<List<Object>, Kept> byProducer = new HashMap<>();

  PagesAhead(TaskMemory memory) {
    this.memory = memory;
  }

  /** The request, asking for what follows it within the slice unless that has come before. */
  PageRequest widen(PageRequest request, Slice slice) {
    Kept kept = byProducer.get(key(request));
    int following = slice.endPartition() - request.partition() - 1;
    if (following == 0 || (kept != null && request.partition() < end(kept))) {
      return request;
    }
    long allowed = Math.min(MAX_BYTES_AN_EDGE, memory.share() / SHARE_OF_MEMORY);
    long each = allowed / (slice.endProducer() - slice.firstProducer());
    return request.withAhead(following, (int) Math.min(MAX_BYTES_A_PRODUCER, each));
  }

  void keep(PageRequest request, List<List<Page>> following) {
    if (request.partitionsAhead() > 0) {
      byProducer.put(key(request), new Kept(request.partition() + 1, new ArrayList<>(following)));
    }
  }

  /** Hands a partition over once, or returns null if it has to be fetched. */
  @Nullable ProducerPages take(PageRequest request) {
    Kept kept = byProducer.get(key(request));
    int partition = request.partition();
    List<Page> pages =
        kept == null || partition < kept.firstPartition || partition >= end(kept)
            ? null
            : kept.partitions.set(partition - kept.firstPartition, null);
    if (pages == null) {
      return null;
    }
    Iterator<Page> rest = pages.iterator();
    return () -> rest.hasNext() ? store(rest.next()) : null;
  }

  private PageLease store(Page page) throws IOException {
    byte[] bytes = memory.allocate(page.length());
    System.arraycopy(page.bytes(), 0, bytes, 0, page.length());
    return memory.store(new Page(bytes, page.length(), page.records(), page.startsRun()));
  }

  private static int end(Kept kept) {
    return kept.firstPartition + kept.partitions.size();
  }

  private static List<Object> key(PageRequest request) {
    return List.of(request.output(), request.producer());
  }
}
