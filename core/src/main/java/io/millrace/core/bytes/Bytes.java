package io.millrace.core.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Numbers at any offset of a byte array. Big-endian, as {@code DataOutput} is, unless named. */
public final class Bytes {
  private static final VarHandle INT = view(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle LONG = view(long[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle LITTLE_LONG = view(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int SHORT = 2 * Long.BYTES;
  private static final long[] LOW_MASKS = masks(0);
  private static final long[] HIGH_MASKS = masks(Long.BYTES);

  private Bytes() {}

  private static VarHandle view(Class<?> arrayType, ByteOrder order) {
    return MethodHandles.byteArrayViewVarHandle(arrayType, order);
  }

  public static int getInt(byte[] bytes, int offset) {
    return (int) INT.get(bytes, offset);
  }

  public static void putInt(byte[] bytes, int offset, int value) {
    INT.set(bytes, offset, value);
  }

  public static long getLong(byte[] bytes, int offset) {
    return (long) LONG.get(bytes, offset);
  }

  public static void putLong(byte[] bytes, int offset, long value) {
    LONG.set(bytes, offset, value);
  }

  public static long getLittleEndianLong(byte[] bytes, int offset) {
    return (long) LITTLE_LONG.get(bytes, offset);
  }

  /** The first eight of {@code length} bytes as the top of a long, padded with zeros. */
  public static long leadingWord(byte[] bytes, int offset, int length) {
    if (offset <= bytes.length - Long.BYTES) {
      return Long.reverseBytes(lowWord(bytes, offset, length));
    }
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (bytes[offset + i] & 0xffL) << (56 - 8 * i);
    }
    return word;
  }

  /**
   * The first eight of {@code length} bytes as a little-endian long, padded with zeros. It has no
   * branch on the length, which a processor cannot guess for keys such as words.
   */
  public static long lowWord(byte[] bytes, int offset, int length) {
    if (offset <= bytes.length - Long.BYTES) {
      return getLittleEndianLong(bytes, offset) & LOW_MASKS[Math.max(0, Math.min(length, 8))];
    }
    return Long.reverseBytes(leadingWord(bytes, offset, length));
  }

  /** Whether two ranges hold the same bytes. Quicker than {@link Arrays#equals} on short ones. */
  public static boolean equal(byte[] a, int aOffset, byte[] b, int bOffset, int length) {
    if (!isShort(a, aOffset, b, bOffset, length)) {
      return Arrays.equals(a, aOffset, aOffset + length, b, bOffset, bOffset + length);
    }
    long first = getLittleEndianLong(a, aOffset) ^ getLittleEndianLong(b, bOffset);
    long second = getLittleEndianLong(a, aOffset + 8) ^ getLittleEndianLong(b, bOffset + 8);
    return ((first & LOW_MASKS[length]) | (second & HIGH_MASKS[length])) == 0;
  }

  /** Copies to the end of what {@code target} holds, whose next 16 bytes may be overwritten too. */
  public static void append(byte[] source, int from, byte[] target, int to, int length) {
    if (isShort(source, from, target, to, length)) {
      LITTLE_LONG.set(target, to, getLittleEndianLong(source, from));
      LITTLE_LONG.set(target, to + 8, getLittleEndianLong(source, from + 8));
    } else {
      System.arraycopy(source, from, target, to, length);
    }
  }

  /** Whether two words at each offset cover the range and lie inside the arrays. */
  private static boolean isShort(byte[] a, int aOffset, byte[] b, int bOffset, int length) {
    return ((SHORT - length) | (a.length - SHORT - aOffset) | (b.length - SHORT - bOffset)) >= 0;
  }

  /** For each short length, the bits that it covers of the word that starts at {@code skipped}. */
  private static long[] masks(int skipped) {
    long[] masks = new long[SHORT + 1];
    for (int length = skipped + 1; length <= SHORT; length++) {
      masks[length] = -1L >>> (Long.SIZE - 8 * Math.min(length - skipped, Long.BYTES));
    }
    return masks;
  }
}
