package io.millrace.dataflow.internal.sort;

import io.millrace.core.bytes.ByteSink;
import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.RecordTarget;
import org.jspecify.annotations.Nullable;

/** Writes each value under its sort key. */
final class SortKeyWriter extends Receiver {
  private final SortKeys keys;
  private final RecordTarget target;
  private final ByteSink record = new ByteSink(256);

  SortKeyWriter(SortKeys keys, RecordTarget target) {
    this.keys = keys;
    this.target = target;
  }

  @Override
  public void accept(@Nullable Object key, @Nullable Object value) throws Exception {
    record.truncate(0);
    boolean keyHoldsValue = keys.writeKey(value, record);
    int keyLength = record.length();
    keys.writeValue(value, keyHoldsValue, record);
    target.write(record.array(), 0, keyLength, record.length() - keyLength);
  }
}
