package io.millrace.dataflow.internal.sort;

import io.millrace.core.page.RecordCursor;
import io.millrace.core.task.PageLease;
import io.millrace.core.task.PageSource;
import io.millrace.core.task.TaskContext;
import io.millrace.core.task.TaskMemory;
import io.millrace.dataflow.internal.step.RecordTarget;
import io.millrace.tasktracker.order.BytesOrder;
import io.millrace.tasktracker.order.KeyOrder;
import io.millrace.tasktracker.sort.ExternalSort;
import io.millrace.tasktracker.sort.PageWriter;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Sorts records and pages by their keys' bytes, one partition after another. It is stable. */
public final class RecordSorter implements RecordTarget {
  private final TaskContext task;
  private final KeyOrder order;
  private final long memoryLimit;
  private final PageWriter writer;
  private @Nullable ExternalSort sort;

  public RecordSorter(TaskContext task, long memoryLimit) {
    this(task, BytesOrder.afterHeader(0), memoryLimit);
  }

  /** For keys that have an order of their own. */
  public RecordSorter(TaskContext task, KeyOrder order, long memoryLimit) {
    this.order = order;
    this.task = task;
    this.memoryLimit = memoryLimit;
    TaskMemory memory = task.memory();
    writer = new PageWriter(memory, memory.pageSize(), page -> sort().add(memory.store(page)));
  }

  @Override
  public void write(byte[] source, int from, int keyLength, int valueLength) throws IOException {
    writer.write(source, from, keyLength, valueLength);
  }

  /** Takes in pages as they are. */
  public void addAll(PageSource pages) throws IOException {
    writer.endRun();
    for (PageLease page = pages.next(); page != null; page = pages.next()) {
      task.pulse().beat();
      sort().add(page);
    }
  }

  /** All records in order, valid until {@link #clear}. */
  public RecordCursor read() throws IOException {
    writer.endRun();
    return sort().read();
  }

  /** Gives the memory back after {@link #read}, and stops any work on other threads. */
  public void clear() {
    ExternalSort finished = sort;
    sort = null;
    if (finished != null) {
      finished.close();
    }
  }

  private ExternalSort sort() {
    if (sort == null) {
      sort = new ExternalSort(task, order, memoryLimit);
    }
    return sort;
  }
}
