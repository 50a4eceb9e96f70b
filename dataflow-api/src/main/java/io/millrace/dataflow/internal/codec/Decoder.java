package io.millrace.dataflow.internal.codec;

import io.millrace.core.bytes.Bytes;
import java.util.Arrays;

/** The reading of one value: the counterpart of {@link Encoder}. */
final class Decoder {
  private byte[] bytes = new byte[0];
  private int position;
  private boolean canonical;

  void start(byte[] bytes, int offset, boolean canonical) {
    if (this.bytes != bytes) {
      this.bytes = bytes;
    }
    position = offset;
    this.canonical = canonical;
  }

  boolean isCanonical() {
    return canonical;
  }

  byte[] array() {
    return bytes;
  }

  /** Passes over {@code count} bytes of the array, and returns their offset. */
  int take(int count) {
    int offset = position;
    position = offset + count;
    return offset;
  }

  int peek() {
    return bytes[position] & 0xff;
  }

  /** Whether a sequence goes on. If not, passes over its end. */
  boolean hasMore() {
    if (peek() != Tag.END) {
      return true;
    }
    position++;
    return false;
  }

  int readByte() {
    return bytes[position++] & 0xff;
  }

  int readInt() {
    return Bytes.getInt(bytes, take(Integer.BYTES));
  }

  long readLong() {
    return Bytes.getLong(bytes, take(Long.BYTES));
  }

  long readNumber() {
    return readNumber(Tag.LONG_ZERO);
  }

  long readNumber(int zeroTag) {
    int signedLength = readByte() - zeroTag;
    int sign = signedLength >> 31;
    int length = signedLength ^ sign;
    int at = take(length);
    long word =
        at <= bytes.length - Long.BYTES
            ? Bytes.getLong(bytes, at)
            : Bytes.leadingWord(bytes, at, length);
    // In two halves, since a shift by 64 would shift by nothing.
    int half = 32 - 4 * length;
    return ((word ^ sign) >>> half >>> half) ^ sign;
  }

  int readSmallNumber() {
    return (int) readNumber();
  }

  double readDouble() {
    return doubleOf(readLong() ^ Long.MIN_VALUE);
  }

  float readFloat() {
    return floatOf(readInt() ^ Integer.MIN_VALUE);
  }

  static double doubleOf(long orderedBits) {
    return Double.longBitsToDouble(orderedBits ^ (orderedBits >> 63 >>> 1));
  }

  static float floatOf(int orderedBits) {
    return Float.intBitsToFloat(orderedBits ^ (orderedBits >> 31 >>> 1));
  }

  byte[] readBytes(int length) {
    return Arrays.copyOfRange(bytes, take(length), position);
  }

  byte[] readBytes() {
    if (!canonical) {
      return readBytes(readSmallNumber());
    }
    byte[] result = new byte[distanceToEnd()];
    int length = 0;
    while (hasMore()) {
      result[length++] = (byte) readUnescaped();
    }
    return length == result.length ? result : Arrays.copyOf(result, length);
  }

  int readUnescaped() {
    int next = readByte();
    return next == Encoder.ESCAPE ? readByte() - 1 : next;
  }

  /** How many escaped bytes come before their end. */
  int distanceToEnd() {
    int end = position;
    while (bytes[end] != Tag.END) {
      end++;
    }
    return end - position;
  }
}
