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
    if (length <= 0) {
      return 0;
    }
    if (offset <= bytes.length - Long.BYTES) {
      return getLong(bytes, offset) & (-1L << (Long.SIZE - 8 * Math.min(length, Long.BYTES)));
    }
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (bytes[offset + i] & 0xffL) << (56 - 8 * i);
    }
    return word;
  }

  /** Whether two ranges hold the same bytes. Quicker than {@link Arrays#equals} on short ones. */
  public static boolean equal(byte[] a, int aOffset, byte[] b, int bOffset, int length) {
    if (length <= Long.BYTES) {
      return leadingWord(a, aOffset, length) == leadingWord(b, bOffset, length);
    }
    if (length <= 2 * Long.BYTES) {
      int tail = length - Long.BYTES;
      return getLong(a, aOffset) == getLong(b, bOffset)
          && getLong(a, aOffset + tail) == getLong(b, bOffset + tail);
    }
    return Arrays.equals(a, aOffset, aOffset + length, b, bOffset, bOffset + length);
  }
}
