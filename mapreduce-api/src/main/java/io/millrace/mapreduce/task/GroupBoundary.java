package io.millrace.mapreduce.task;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.Bytes;
import io.millrace.core.page.RecordCursor;
import io.millrace.tasktracker.order.KeyOrder;
import io.millrace.tasktracker.order.NormalizedOrder;
import io.millrace.tasktracker.order.SortKey;

/** Compares each record's key with the one before, as the new API does to find its groups. */
final class GroupBoundary {
  private final boolean equalMeansSameBytes;
  private Held previous;
  private Held spare;

  GroupBoundary(KeyOrder order) {
    equalMeansSameBytes = order instanceof NormalizedOrder;
    previous = new Held(order.newKey());
    spare = new Held(order.newKey());
  }

  void start(RecordCursor first) {
    hold(previous, first);
  }

  /** Whether the cursor's record belongs to the group of the previous one given. */
  boolean continues(RecordCursor next) {
    if (equalMeansSameBytes) {
      ByteSink key = previous.bytes;
      if (key.length() == next.keyLength()
          && Bytes.equal(key.array(), 0, next.bytes(), next.keyOffset(), key.length())) {
        return true;
      }
      hold(previous, next);
      return false;
    }
    Held before = previous;
    previous = spare;
    spare = before;
    hold(previous, next);
    return before.key.compareWith(previous.key) == 0;
  }

  private void hold(Held held, RecordCursor record) {
    held.bytes.truncate(0);
    held.bytes.write(record.bytes(), record.keyOffset(), record.keyLength());
    if (!equalMeansSameBytes) {
      held.key.point(held.bytes.array(), 0, record.keyLength());
    }
  }

  private static final class Held {
    final ByteSink bytes = new ByteSink(64);
    final SortKey key;

    Held(SortKey key) {
      this.key = key;
    }
  }
}
