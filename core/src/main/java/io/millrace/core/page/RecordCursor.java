package io.millrace.core.page;

import java.io.IOException;

/** Steps through records. The bytes of one are valid until the next step. */
public abstract class RecordCursor {
  private byte[] bytes = new byte[0];
  private int keyOffset;
  private int keyLength;
  private int valueLength;
  private int copies = 1;

  /** Moves to the next record, if there is one. */
  public abstract boolean next() throws IOException;

  public final byte[] bytes() {
    return bytes;
  }

  public final int keyOffset() {
    return keyOffset;
  }

  public final int keyLength() {
    return keyLength;
  }

  public final int valueOffset() {
    return keyOffset + keyLength;
  }

  public final int valueLength() {
    return valueLength;
  }

  /** How many identical records in a row this one stands for. */
  public final int copies() {
    return copies;
  }

  /** Makes the record at {@code offset} current, and returns its end. */
  protected final int moveTo(byte[] page, int offset) {
    int key = Records.keyOffset(page, offset);
    int keyBytes = Records.keyLength(page, offset);
    int valueBytes = Records.valueLength(page, offset);
    bytes = page;
    keyOffset = key;
    keyLength = keyBytes;
    valueLength = valueBytes;
    return key + keyBytes + valueBytes;
  }

  /** Makes another cursor's record current. */
  protected final void moveTo(RecordCursor other) {
    bytes = other.bytes;
    keyOffset = other.keyOffset;
    keyLength = other.keyLength;
    valueLength = other.valueLength;
    copies = other.copies;
  }

  protected final void setCopies(int copies) {
    this.copies = copies;
  }
}
