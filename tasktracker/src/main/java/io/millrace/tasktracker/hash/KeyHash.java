package io.millrace.tasktracker.hash;

import io.millrace.core.bytes.Bytes;

/**
 * A hash of a key's bytes that is the same in every JVM. Partitions come from its high 32 bits and
 * table slots from its low 32, so the keys of one partition still spread over a whole table.
 */
public final class KeyHash {
  private static final long MULTIPLIER = 0x9e3779b97f4a7c15L;

  private KeyHash() {}

  /** Has no branch on a length of up to 16 bytes, which a processor could not guess. */
  public static long of(byte[] bytes, int offset, int length) {
    long hash = length * MULTIPLIER;
    for (; length > 2 * Long.BYTES; offset += Long.BYTES, length -= Long.BYTES) {
      hash = mix(hash, Bytes.getLittleEndianLong(bytes, offset));
    }
    hash = mix(hash, Bytes.lowWord(bytes, offset, length));
    return mix(hash, Bytes.lowWord(bytes, offset + Long.BYTES, length - Long.BYTES));
  }

  /** Another hash for each {@code word}, such as the depth of a recursive partitioning. */
  public static long mix(long hash, long word) {
    long input = hash + word;
    return Math.multiplyHigh(input, MULTIPLIER) ^ (input * MULTIPLIER);
  }
}
