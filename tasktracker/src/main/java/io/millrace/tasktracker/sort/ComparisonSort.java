package io.millrace.tasktracker.sort;

import io.millrace.core.page.Records;
import io.millrace.core.task.Pulse;
import io.millrace.tasktracker.order.KeyOrder;
import io.millrace.tasktracker.order.SortKey;
import java.util.ArrayList;
import java.util.List;

/**
 * Sorts blocks of index entries by calling an order. A block's keys are prepared once and stay in
 * the cache. A merge sort makes few comparisons, and ends with every record there even if the order
 * contradicts itself.
 */
final class ComparisonSort {
  private static final int MAX_BLOCK_RECORDS = 2048;
  private static final int MIN_BLOCK_RECORDS = 16;
  private static final int BLOCK_KEY_BYTES = 128 << 10;

  private final RecordArena arena;
  private final KeyOrder order;
  private final Pulse pulse;
  private final List<SortKey> keys = new ArrayList<>();
  private final int[] ranking = new int[MAX_BLOCK_RECORDS];
  private final int[] spare = new int[MAX_BLOCK_RECORDS];

  ComparisonSort(RecordArena arena, KeyOrder order, Pulse pulse) {
    this.arena = arena;
    this.order = order;
    this.pulse = pulse;
  }

  /** Sorts one block that starts at {@code from} and ends by {@code to}, and returns its end. */
  int sortBlock(long[] entries, long[] scratch, int from, int to) {
    int size = prepareKeys(entries, from, Math.min(to - from, MAX_BLOCK_RECORDS));
    for (int i = 0; i < size; i++) {
      ranking[i] = i;
      spare[i] = i;
    }
    sortInto(spare, ranking, 0, size);
    System.arraycopy(entries, from, scratch, from, size);
    for (int i = 0; i < size; i++) {
      entries[from + i] = scratch[from + ranking[i]];
    }
    return from + size;
  }

  private int prepareKeys(long[] entries, int from, int limit) {
    long bytes = 0;
    int size = 0;
    for (; size < limit && (size < MIN_BLOCK_RECORDS || bytes < BLOCK_KEY_BYTES); size++) {
      if (size == keys.size()) {
        keys.add(order.newKey());
      }
      byte[] page = arena.page((int) entries[from + size]);
      int record = RecordArena.offset((int) entries[from + size]);
      int length = Records.keyLength(page, record);
      keys.get(size).point(page, Records.keyOffset(page, record), length);
      bytes += length;
    }
    return size;
  }

  /** Both arrays hold the range's numbers to begin with. */
  private void sortInto(int[] source, int[] target, int from, int to) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    sortInto(/* source= */ target, /* target= */ source, from, middle);
    sortInto(/* source= */ target, /* target= */ source, middle, to);
    merge(source, target, from, middle, to);
  }

  private void merge(int[] source, int[] target, int from, int middle, int to) {
    pulse.beat();
    int first = from;
    int second = middle;
    int out = from;
    while (first < middle && second < to) {
      boolean inOrder = keys.get(source[first]).compareWith(keys.get(source[second])) <= 0;
      target[out++] = inOrder ? source[first++] : source[second++];
    }
    while (first < middle) {
      target[out++] = source[first++];
    }
    while (second < to) {
      target[out++] = source[second++];
    }
  }
}
