package io.millrace.dataflow.internal.group;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.Bytes;
import io.millrace.core.page.RecordCursor;
import io.millrace.core.task.Pulse;
import io.millrace.dataflow.internal.codec.Codec;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads sorted records as one group of values for each key. */
public final class KeyGroups implements ValueReader {
  private final RecordCursor records;
  private final boolean keysHaveSuffix;
  private final Copies keys;
  private final Codec values;
  private final Pulse pulse;
  private final ByteSink key = new ByteSink(64);
  private Position position = Position.AT_TAKEN_RECORD;

  private enum Position {
    AT_TAKEN_RECORD,
    AT_VALUE,
    AT_NEXT_GROUP,
    AT_END
  }

  /**
   * Starts before the first group.
   *
   * @param keysHaveSuffix whether more follows the group's key in a record's key, which then ends
   *     with the length of the group's key as an int
   */
  KeyGroups(RecordCursor records, boolean keysHaveSuffix, Copies keys, Codec values, Pulse pulse)
      throws IOException {
    this.records = records;
    this.keysHaveSuffix = keysHaveSuffix;
    this.keys = keys;
    this.values = values;
    this.pulse = pulse;
    position = records.next() ? Position.AT_NEXT_GROUP : Position.AT_END;
  }

  /** Skips the values that were not read, and moves to the next key if there is one. */
  boolean nextGroup() throws IOException {
    while (hasValue()) {
      takeRecord();
    }
    if (position == Position.AT_END) {
      return false;
    }
    int length =
        keysHaveSuffix
            ? Bytes.getInt(records.bytes(), records.valueOffset() - Integer.BYTES)
            : records.keyLength();
    key.truncate(0);
    key.write(records.bytes(), records.keyOffset(), length);
    keys.point(key.array(), 0, length);
    position = Position.AT_VALUE;
    return true;
  }

  /** The current group's key, in an object that no other caller can change. */
  public @Nullable Object key() {
    return keys.get();
  }

  int compareKeyWith(KeyGroups other) {
    return Arrays.compareUnsigned(
        key.array(), 0, key.length(), other.key.array(), 0, other.key.length());
  }

  @Override
  public boolean hasValue() throws IOException {
    if (position == Position.AT_TAKEN_RECORD) {
      pulse.beat();
      if (!records.next()) {
        position = Position.AT_END;
      } else {
        position = startsWithKey() ? Position.AT_VALUE : Position.AT_NEXT_GROUP;
      }
    }
    return position == Position.AT_VALUE;
  }

  @Override
  public @Nullable Object readValue() {
    takeRecord();
    return values.readValue(records.bytes(), records.valueOffset(), records.valueLength());
  }

  /** As {@link #readValue} without decoding. The record is valid until {@link #hasValue}. */
  public RecordCursor takeRecord() {
    position = Position.AT_TAKEN_RECORD;
    return records;
  }

  /** That is enough, as no canonical key starts with another. */
  private boolean startsWithKey() {
    return records.keyLength() >= key.length()
        && Bytes.equal(key.array(), 0, records.bytes(), records.keyOffset(), key.length());
  }
}
