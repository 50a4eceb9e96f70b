package io.millrace.tasktracker.sort;

import io.millrace.core.page.Records;
import io.millrace.core.task.Pulse;
import io.millrace.tasktracker.order.KeyOrder;
import io.millrace.tasktracker.order.SortKey;

/**
 * Sorts index entries by calling an order. A merge sort makes few comparisons, prepares only one
 * new key for each, and ends with every record there even if the order contradicts itself.
 */
final class ComparisonSort {
  private final RecordArena arena;
  private final Pulse pulse;
  private final SortKey left;
  private final SortKey right;

  ComparisonSort(RecordArena arena, KeyOrder order, Pulse pulse) {
    this.arena = arena;
    this.pulse = pulse;
    left = order.newKey();
    right = order.newKey();
  }

  void sort(long[] entries, long[] scratch, int from, int to) {
    System.arraycopy(entries, from, scratch, from, to - from);
    sortInto(scratch, entries, from, to);
  }

  /** Both arrays hold the range's entries to begin with. */
  private void sortInto(long[] source, long[] target, int from, int to) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    sortInto(/* source= */ target, /* target= */ source, from, middle);
    sortInto(/* source= */ target, /* target= */ source, middle, to);
    merge(source, target, from, middle, to);
  }

  private void merge(long[] source, long[] target, int from, int middle, int to) {
    int first = from;
    int second = middle;
    int out = from;
    point(left, source[first]);
    point(right, source[second]);
    while (true) {
      pulse.beat();
      if (left.compareWith(right) <= 0) {
        target[out++] = source[first++];
        if (first == middle) {
          System.arraycopy(source, second, target, out, to - second);
          return;
        }
        point(left, source[first]);
      } else {
        target[out++] = source[second++];
        if (second == to) {
          System.arraycopy(source, first, target, out, middle - first);
          return;
        }
        point(right, source[second]);
      }
    }
  }

  private void point(SortKey key, long entry) {
    byte[] page = arena.page((int) entry);
    int record = RecordArena.offset((int) entry);
    key.point(page, Records.keyOffset(page, record), Records.keyLength(page, record));
  }
}
