package io.millrace.tasktracker.sort;

import io.millrace.core.page.RecordCursor;
import io.millrace.core.task.PageLease;
import io.millrace.core.task.TaskContext;
import io.millrace.tasktracker.order.KeyOrder;
import io.millrace.tasktracker.order.NormalizedOrder;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Sorts any number of pages: in place if they fit in memory, and otherwise through runs. */
public final class ExternalSort implements AutoCloseable {
  private final TaskContext context;
  private final KeyOrder order;
  private final long memoryLimit;
  private final RecordArena arena;
  private final SortedRuns runs;
  private @Nullable SortedIndex lastIndex;
  private @Nullable ReadAhead readAhead;

  public ExternalSort(TaskContext context, KeyOrder order, long memoryLimit) {
    this.context = context;
    this.order = order;
    this.memoryLimit = memoryLimit;
    arena = new RecordArena(context.memory(), 0);
    runs = new SortedRuns(context, order);
  }

  public void add(PageLease page) throws IOException {
    if (arena.isFull(memoryLimit - memoryLimit / 4)) {
      try (SortedIndex index = new SortedIndex(context, arena, order)) {
        runs.add(index.read(0, null));
      }
      arena.clear();
    }
    arena.adopt(page);
  }

  /** All records in order, valid until this is closed. */
  public RecordCursor read() throws IOException {
    lastIndex = new SortedIndex(context, arena, order);
    RecordCursor sorted = runs.merge(lastIndex.read(0, null), memoryLimit / 4);
    if (!(order instanceof NormalizedOrder)) {
      return sorted;
    }
    readAhead = new ReadAhead(sorted, context.idleCores(), 2 * context.memory().pageSize());
    return readAhead;
  }

  @Override
  public void close() {
    if (readAhead != null) {
      readAhead.close();
    }
    if (lastIndex != null) {
      lastIndex.close();
    }
    runs.discard();
    arena.clear();
  }
}
