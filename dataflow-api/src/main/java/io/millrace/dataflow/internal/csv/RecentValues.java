package io.millrace.dataflow.internal.csv;

import org.jspecify.annotations.Nullable;

/**
 * The values of a column's recent short fields, so that a status, a country or a date in some
 * pattern is parsed and allocated once. It gives up on a column that seldom repeats itself.
 */
final class RecentValues {
  private static final int MAX_BYTES = 2 * Long.BYTES - 1;
  private static final int SLOT_BITS = 10;

  /** Small files are done before a table would pay. */
  private static final int WARM_UP = 100;

  private static final int PATIENCE = 4 << SLOT_BITS;

  private long @Nullable [] keys;
  private @Nullable Object[] values = {};
  private int lookups;

  /** Hits less misses, within bounds. */
  private int credit = PATIENCE;

  /** Where the value of the field that was just missed belongs, or -1. */
  private int missedSlot = -1;

  /** The value of an equal field, or null. Sixteen bytes must be readable from its start. */
  @Nullable Object find(byte[] bytes, int start, int end) {
    int length = end - start;
    long[] table = keys;
    missedSlot = -1;
    if (table == null) {
      warmUp();
      return null;
    }
    if (length > MAX_BYTES) {
      return null;
    }
    long first = Words.at(bytes, start);
    long second = (long) length << 56;
    long lastBytes = ~(-1L << (length % Long.BYTES * Byte.SIZE));
    if (length < Long.BYTES) {
      first &= lastBytes;
    } else {
      second |= Words.at(bytes, start + Long.BYTES) & lastBytes;
    }
    long hash = (first * 0x9e3779b97f4a7c15L + second) * 0xc2b2ae3d27d4eb4fL;
    int slot = (int) (hash >>> (Long.SIZE - SLOT_BITS));
    if (table[2 * slot] == first && table[2 * slot + 1] == second) {
      credit = Math.min(credit + 1, PATIENCE);
      return values[slot];
    }
    table[2 * slot] = first;
    table[2 * slot + 1] = second;
    values[slot] = null;
    missedSlot = slot;
    if (--credit == 0) {
      keys = null;
    }
    return null;
  }

  private void warmUp() {
    if (lookups < WARM_UP && ++lookups == WARM_UP) {
      keys = new long[2 << SLOT_BITS];
      values = new Object[1 << SLOT_BITS];
    }
  }

  /** Supplies the immutable value that {@link #find} has just missed. */
  void remember(@Nullable Object value) {
    if (missedSlot >= 0) {
      values[missedSlot] = value;
    }
  }
}
