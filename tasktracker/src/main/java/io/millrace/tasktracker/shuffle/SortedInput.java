package io.millrace.tasktracker.shuffle;

import io.millrace.core.page.RecordCursor;
import io.millrace.core.task.PageLease;
import io.millrace.core.task.PageSource;
import io.millrace.core.task.TaskContext;
import io.millrace.tasktracker.order.KeyOrder;
import io.millrace.tasktracker.order.NormalizedOrder;
import io.millrace.tasktracker.sort.ExternalSort;
import io.millrace.tasktracker.sort.SortedRuns;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The consumer's end of a sorted edge. Equal keys come by producer, in the order written. */
public final class SortedInput implements AutoCloseable {
  private final @Nullable ExternalSort sort;
  private final RecordCursor records;
  private long recordCount;
  private long byteCount;

  /** Takes in pages as they come, and returns once the last producer has finished. */
  public SortedInput(TaskContext context, PageSource source, KeyOrder order, long memory)
      throws IOException {
    sort = order instanceof NormalizedOrder ? new ExternalSort(context, order, memory) : null;
    SortedRuns runs = new SortedRuns(context, order);
    for (PageLease page = source.next(); page != null; page = source.next()) {
      recordCount += page.records();
      byteCount += page.length();
      if (sort != null) {
        sort.add(page);
      } else {
        runs.add(page);
      }
    }
    records = sort != null ? sort.read() : runs.merge(null, memory);
  }

  public RecordCursor records() {
    return records;
  }

  public long recordCount() {
    return recordCount;
  }

  public long byteCount() {
    return byteCount;
  }

  @Override
  public void close() {
    if (sort != null) {
      sort.close();
    }
  }
}
