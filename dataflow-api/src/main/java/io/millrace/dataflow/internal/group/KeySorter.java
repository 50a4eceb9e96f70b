package io.millrace.dataflow.internal.group;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.task.Pulse;
import io.millrace.dataflow.Order;
import io.millrace.dataflow.internal.codec.Codec;
import io.millrace.dataflow.internal.sort.RecordSorter;
import io.millrace.dataflow.internal.sort.SortKeys;
import io.millrace.dataflow.internal.step.StepContext;
import io.millrace.dataflow.internal.step.StoredElements;
import io.millrace.tasktracker.sort.PageCursor;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Gathers a partition's elements into groups by sorting them, within a group too if asked. */
final class KeySorter {
  private final RecordSorter sorter;
  private final @Nullable SortKeys valueOrder;
  private final Codec keys;
  private final Codec values;
  private final Pulse pulse;
  private final ByteSink record = new ByteSink(256);

  KeySorter(StepContext context, long memoryLimit, @Nullable Order<?> valueOrder) {
    sorter = new RecordSorter(context.task(), memoryLimit);
    this.valueOrder = valueOrder == null ? null : new SortKeys(valueOrder, context);
    keys = context.newCodec();
    values = context.newCodec();
    pulse = context.task().pulse();
  }

  void add(@Nullable Object key, @Nullable Object value) throws Exception {
    record.truncate(0);
    keys.writeKey(key, record);
    if (valueOrder != null) {
      writeSuffix(valueOrder, value);
    }
    int keyLength = record.length();
    values.writeValue(value, record);
    sorter.write(record.array(), 0, keyLength, record.length() - keyLength);
  }

  void addAll(StoredElements elements) throws Exception {
    if (valueOrder == null) {
      sorter.addAll(elements.pages());
      return;
    }
    try (PageCursor stored = new PageCursor(elements.pages(), pulse)) {
      while (stored.next()) {
        byte[] page = stored.bytes();
        record.truncate(0);
        record.write(page, stored.keyOffset(), stored.keyLength());
        writeSuffix(valueOrder, values.readValue(page, stored.valueOffset(), stored.valueLength()));
        int keyLength = record.length();
        record.write(page, stored.valueOffset(), stored.valueLength());
        sorter.write(record.array(), 0, keyLength, stored.valueLength());
      }
    }
  }

  /** The groups in the order of their keys, valid until {@link #clear}. */
  KeyGroups read() throws IOException {
    return new KeyGroups(sorter.read(), valueOrder != null, Copies.ofKeys(keys), values, pulse);
  }

  void clear() {
    sorter.clear();
  }

  private void writeSuffix(SortKeys order, @Nullable Object value) throws Exception {
    int groupKeyLength = record.length();
    order.writeKey(value, record);
    record.writeInt(groupKeyLength);
  }
}
