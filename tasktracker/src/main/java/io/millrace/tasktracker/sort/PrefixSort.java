package io.millrace.tasktracker.sort;

import io.millrace.core.page.Records;
import io.millrace.tasktracker.order.NormalizedOrder;
import java.util.Arrays;

/**
 * Sorts index entries by radix. An entry holds four bytes of its key's normal form above its
 * record's address, so that most of the work never touches a record. Entries that tie get the next
 * bytes in which their keys differ. One instance serves one thread.
 */
final class PrefixSort {
  private static final long PREFIX_MASK = 0xffffffff00000000L;
  private static final int PREFIX_BYTES = 4;
  private static final int DIGIT_BITS = 11;
  private static final int TOO_FEW_FOR_RADIX = 96;

  /** The most entries that, with their scratch space, stay in a core's own cache. */
  static final int CACHE_ENTRIES = 1 << 15;

  /** A depth at which entries that tie have equal keys. */
  private static final int LAST_DEPTH = Integer.MAX_VALUE - PREFIX_BYTES;

  private final RecordArena arena;
  private final NormalizedOrder order;
  private final long[] entries;
  private final long[] scratch;
  private int[] counts = new int[0];
  private int[] pending = new int[48];
  private int pendingLength;

  PrefixSort(RecordArena arena, NormalizedOrder order, long[] entries, long[] scratch) {
    this.arena = arena;
    this.order = order;
    this.entries = entries;
    this.scratch = scratch;
  }

  /** The sign is flipped so that entries compare as plain longs. */
  static long entry(long word, int address) {
    return ((word ^ Long.MIN_VALUE) & PREFIX_MASK) | Integer.toUnsignedLong(address);
  }

  /** Sorts a range whose entries hold their keys' bytes from {@code depth}. */
  void sort(int from, int to, int depth) {
    // An explicit stack, since keys that nest make ties as deep as they are long.
    push(from, to, depth);
    while (pendingLength > 0) {
      pendingLength -= 3;
      step(pending[pendingLength], pending[pendingLength + 1], pending[pendingLength + 2]);
    }
  }

  /**
   * Orders a range roughly, and returns the ranges that are left to {@link #sort}, in order, each
   * as start, end and depth.
   */
  int[] divide(int from, int to) {
    push(from, to, 0);
    while (pendingLength == 3 && pending[1] - pending[0] > CACHE_ENTRIES) {
      pendingLength = 0;
      step(pending[0], pending[1], pending[2]);
    }
    return Arrays.copyOf(pending, pendingLength);
  }

  private void step(int from, int to, int depth) {
    int varying = varyingBits(from, to);
    if (varying == 0) {
      breakTie(from, to, depth);
    } else if (to - from > CACHE_ENTRIES) {
      splitOnTopDigit(from, to, depth, varying);
    } else {
      if (to - from < TOO_FEW_FOR_RADIX) {
        Arrays.sort(entries, from, to);
      } else {
        sortOnAllDigits(from, to, varying);
      }
      breakTies(from, to, depth);
    }
  }

  private int varyingBits(int from, int to) {
    long first = entries[from];
    long varying = 0;
    for (int i = from + 1; i < to; i++) {
      varying |= entries[i] ^ first;
    }
    return (int) (varying >>> Integer.SIZE);
  }

  private void splitOnTopDigit(int from, int to, int depth, int varying) {
    int top = Integer.SIZE - Integer.numberOfLeadingZeros(varying);
    int bits = Math.min(DIGIT_BITS, top);
    distribute(entries, scratch, from, to, top - bits, bits);
    System.arraycopy(scratch, from, entries, from, to - from);
    int start = from;
    for (int digit = 0; digit < 1 << bits; digit++) {
      push(start, counts[digit], depth);
      start = counts[digit];
    }
  }

  private void sortOnAllDigits(int from, int to, int varying) {
    int low = Integer.numberOfTrailingZeros(varying);
    int span = Integer.SIZE - Integer.numberOfLeadingZeros(varying) - low;
    int widest = Math.min(DIGIT_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(to - from));
    int passes = (span + widest - 1) / widest;
    int bits = (span + passes - 1) / passes;
    for (int pass = 0; pass < passes; pass++) {
      boolean outward = pass % 2 == 0;
      distribute(
          outward ? entries : scratch,
          outward ? scratch : entries,
          from,
          to,
          low + pass * bits,
          bits);
    }
    if (passes % 2 == 1) {
      System.arraycopy(scratch, from, entries, from, to - from);
    }
  }

  /** A stable pass on one digit of the prefix. Leaves the end of each bucket in counts. */
  private void distribute(long[] source, long[] target, int from, int to, int lowBit, int bits) {
    int buckets = 1 << bits;
    if (counts.length < buckets) {
      counts = new int[1 << DIGIT_BITS];
    }
    int[] next = counts;
    Arrays.fill(next, 0, buckets, 0);
    int shift = Integer.SIZE + lowBit;
    for (int i = from; i < to; i++) {
      next[(int) ((source[i] ^ Long.MIN_VALUE) >>> shift) & (buckets - 1)]++;
    }
    int start = from;
    for (int digit = 0; digit < buckets; digit++) {
      int count = next[digit];
      next[digit] = start;
      start += count;
    }
    for (int i = from; i < to; i++) {
      long entry = source[i];
      target[next[(int) ((entry ^ Long.MIN_VALUE) >>> shift) & (buckets - 1)]++] = entry;
    }
  }

  private boolean isWholeKey(int depth) {
    return depth + PREFIX_BYTES >= order.fixedLength();
  }

  private void breakTies(int from, int to, int depth) {
    if (isWholeKey(depth)) {
      return;
    }
    int start = from;
    for (int i = from + 1; i <= to; i++) {
      if (i == to || ((entries[i] ^ entries[start]) & PREFIX_MASK) != 0) {
        if (i - start > 1) {
          breakTie(start, i, depth);
        }
        start = i;
      }
    }
  }

  /** Gives entries with equal prefixes the next bytes that tell them apart, if there are any. */
  private void breakTie(int from, int to, int tiedDepth) {
    if (isWholeKey(tiedDepth)) {
      return;
    }
    for (int depth = tiedDepth + PREFIX_BYTES; ; depth += Long.BYTES) {
      long varying = 0;
      int shortest = Integer.MAX_VALUE;
      int longest = 0;
      for (int i = from; i < to; i++) {
        byte[] page = arena.page((int) entries[i]);
        int record = RecordArena.offset((int) entries[i]);
        int key = Records.keyOffset(page, record);
        int keyLength = Records.keyLength(page, record);
        int length = order.normalLength(page, key, keyLength);
        shortest = Math.min(shortest, length);
        longest = Math.max(longest, length);
        scratch[i] = order.word(page, key, keyLength, depth);
        varying |= scratch[i] ^ scratch[from];
      }
      if (varying != 0) {
        int common = Math.min(PREFIX_BYTES, Long.numberOfLeadingZeros(varying) / 8);
        for (int i = from; i < to; i++) {
          entries[i] = entry(scratch[i] << (8 * common), (int) entries[i]);
        }
        push(from, to, depth + common);
        return;
      }
      if (longest <= depth + Long.BYTES) {
        if (shortest != longest) {
          orderByLength(from, to);
        }
        return;
      }
    }
  }

  /** For keys that differ only in how many zeros they end with, which padding hides. */
  private void orderByLength(int from, int to) {
    for (int i = from; i < to; i++) {
      int address = (int) entries[i];
      byte[] page = arena.page(address);
      int record = RecordArena.offset(address);
      long length =
          order.normalLength(
              page, Records.keyOffset(page, record), Records.keyLength(page, record));
      entries[i] = entry(length << Integer.SIZE, address);
    }
    push(from, to, LAST_DEPTH);
  }

  private void push(int from, int to, int depth) {
    if (to - from < 2) {
      return;
    }
    if (pendingLength == pending.length) {
      pending = Arrays.copyOf(pending, 2 * pendingLength);
    }
    pending[pendingLength++] = from;
    pending[pendingLength++] = to;
    pending[pendingLength++] = depth;
  }
}
