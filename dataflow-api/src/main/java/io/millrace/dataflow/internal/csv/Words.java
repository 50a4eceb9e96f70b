package io.millrace.dataflow.internal.csv;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Eight bytes of text at a time, the first in the lowest bits. */
final class Words {
  static final long ONES = 0x0101010101010101L;
  static final long HIGH_BITS = 0x8080808080808080L;

  /** The bytes that one long has a bit for. */
  static final int BLOCK = Long.SIZE;

  /** Multiplying by this gathers the high bits of a word's bytes in its top byte. */
  private static final long GATHER = 0x0002040810204081L;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Words() {}

  static long at(byte[] bytes, int index) {
    return (long) LONGS.get(bytes, index);
  }

  /** Marks every separator, quote and line break of a block, and now and then another byte. */
  static long marks(byte[] bytes, int block, int separator) {
    long separators = separator * ONES;
    long found = 0;
    for (int i = 0; i < BLOCK; i += Long.BYTES) {
      long word = at(bytes, block + i);
      long borrows =
          ((word ^ separators) - ONES)
              | ((word ^ ('"' * ONES)) - ONES)
              | (word - ('\r' + 1) * ONES);
      found = (found >>> 8) | (((borrows & ~word & HIGH_BITS) * GATHER) & (0xffL << 56));
    }
    return found;
  }

  /** Sets the high bit of exactly those bytes that equal an ASCII character. */
  static long matches(long word, int character) {
    long differences = word ^ (character * ONES);
    return ~(((differences & ~HIGH_BITS) + ~HIGH_BITS) | differences) & HIGH_BITS;
  }
}
