package io.millrace.tasktracker.order;

import io.millrace.core.bytes.Bytes;
import org.apache.hadoop.io.WritableUtils;

/** Keys that are one number, as {@code DataOutput} or Hadoop's variable-length code writes it. */
public final class NumberOrder extends NormalizedOrder {
  private enum Encoding {
    INTEGER,
    FLOATING,
    VARIABLE_LENGTH
  }

  private final Encoding encoding;
  private final int width;
  private final long inversion;

  private NumberOrder(Encoding encoding, int width, long inversion) {
    this.encoding = encoding;
    this.width = width;
    this.inversion = inversion;
  }

  /** Signed integers of {@code width} bytes. */
  public static NumberOrder integers(int width) {
    return new NumberOrder(Encoding.INTEGER, width, 0);
  }

  /** Floats or doubles: -0 comes before 0, and the one NaN that is ever written comes last. */
  public static NumberOrder floating(int width) {
    return new NumberOrder(Encoding.FLOATING, width, 0);
  }

  public static NumberOrder variableLength() {
    return new NumberOrder(Encoding.VARIABLE_LENGTH, Long.BYTES, 0);
  }

  public NumberOrder descending() {
    return new NumberOrder(encoding, width, ~inversion);
  }

  @Override
  public long word(byte[] bytes, int offset, int length, int depth) {
    if (depth >= width) {
      return 0;
    }
    long bits =
        encoding == Encoding.VARIABLE_LENGTH
            ? readVLong(bytes, offset)
            : Bytes.leadingWord(bytes, offset, width);
    long flipped = encoding == Encoding.FLOATING ? bits >> 63 | Long.MIN_VALUE : Long.MIN_VALUE;
    return ((bits ^ flipped ^ inversion) & (-1L << (Long.SIZE - 8 * width))) << (8 * depth);
  }

  @Override
  public int normalLength(byte[] bytes, int offset, int length) {
    return width;
  }

  @Override
  public int fixedLength() {
    return width;
  }

  private static long readVLong(byte[] bytes, int offset) {
    byte first = bytes[offset];
    int following = WritableUtils.decodeVIntSize(first) - 1;
    if (following == 0) {
      return first;
    }
    long magnitude = Bytes.leadingWord(bytes, offset + 1, following) >>> (64 - 8 * following);
    return WritableUtils.isNegativeVInt(first) ? ~magnitude : magnitude;
  }
}
