package io.millrace.dataflow.internal.sort;

import io.millrace.core.page.RecordCursor;
import io.millrace.core.task.Pulse;
import io.millrace.dataflow.Order;
import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.StepContext;
import io.millrace.dataflow.internal.step.StoredElements;
import org.jspecify.annotations.Nullable;

/** Holds a partition's values, and emits them in order when it ends. */
final class PartitionSort extends Receiver {
  private final boolean storedWithSortKeys;
  private final SortKeys keys;
  private final RecordSorter sorter;
  private final SortKeyWriter writer;
  private final Pulse pulse;
  private final Receiver next;

  PartitionSort(Order<?> order, boolean storedWithSortKeys, StepContext context, Receiver next) {
    this.storedWithSortKeys = storedWithSortKeys;
    this.next = next;
    keys = new SortKeys(order, context);
    sorter = new RecordSorter(context.task(), context.memory());
    writer = new SortKeyWriter(keys, sorter);
    pulse = context.task().pulse();
  }

  @Override
  public void accept(@Nullable Object key, @Nullable Object value) throws Exception {
    writer.accept(key, value);
  }

  @Override
  public void acceptStored(StoredElements elements) throws Exception {
    if (storedWithSortKeys) {
      sorter.addAll(elements.pages());
    } else {
      elements.decodeInto(this);
    }
  }

  @Override
  public void end() throws Exception {
    RecordCursor sorted = sorter.read();
    while (sorted.next()) {
      pulse.beat();
      next.accept(null, keys.read(sorted));
    }
    sorter.clear();
  }

  @Override
  public void close() {
    sorter.clear();
  }
}
