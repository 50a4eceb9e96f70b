package io.millrace.tasktracker.order;

import io.millrace.core.bytes.Bytes;
import org.apache.hadoop.io.WritableUtils;

/** Keys that compare as unsigned bytes once a length in front of them is skipped. */
public final class BytesOrder extends NormalizedOrder {
  private static final int VINT = -1;

  private final int headerLength;

  private BytesOrder(int headerLength) {
    this.headerLength = headerLength;
  }

  public static BytesOrder afterHeader(int bytes) {
    return new BytesOrder(bytes);
  }

  /** After one of Hadoop's variable-length ints. */
  public static BytesOrder afterVInt() {
    return new BytesOrder(VINT);
  }

  @Override
  public long word(byte[] bytes, int offset, int length, int depth) {
    int skipped = header(bytes, offset) + depth;
    return Bytes.leadingWord(bytes, offset + skipped, length - skipped);
  }

  @Override
  public int normalLength(byte[] bytes, int offset, int length) {
    return length - header(bytes, offset);
  }

  @Override
  public int fixedLength() {
    return VARIABLE;
  }

  private int header(byte[] bytes, int offset) {
    return headerLength == VINT ? WritableUtils.decodeVIntSize(bytes[offset]) : headerLength;
  }
}
