package io.millrace.core.page;

import io.millrace.core.bytes.Bytes;

/**
 * A record in a page: key length, value length, key, value. Each length takes seven bits a byte,
 * low bits first, and a set top bit means that more follow.
 */
public final class Records {
  private Records() {}

  public static int size(int keyLength, int valueLength) {
    int header = (keyLength | valueLength) < 0x80 ? 2 : width(keyLength) + width(valueLength);
    return header + keyLength + valueLength;
  }

  /** Appends the key at {@code from} and the value that follows it, and returns the end. */
  public static int write(
      byte[] page, int offset, byte[] source, int from, int keyLength, int valueLength) {
    int body = writeLength(page, writeLength(page, offset, keyLength), valueLength);
    Bytes.append(source, from, page, body, keyLength + valueLength);
    return body + keyLength + valueLength;
  }

  public static int keyLength(byte[] page, int record) {
    return readLength(page, record);
  }

  public static int valueLength(byte[] page, int record) {
    return isSmall(page, record) ? page[record + 1] : readLength(page, skipLength(page, record));
  }

  public static int keyOffset(byte[] page, int record) {
    return isSmall(page, record) ? record + 2 : skipLength(page, skipLength(page, record));
  }

  private static boolean isSmall(byte[] page, int record) {
    return (page[record] | page[record + 1]) >= 0;
  }

  private static int width(int length) {
    return (38 - Integer.numberOfLeadingZeros(length | 1)) / 7;
  }

  private static int writeLength(byte[] page, int offset, int length) {
    while (length >= 0x80) {
      page[offset++] = (byte) (length | 0x80);
      length >>>= 7;
    }
    page[offset] = (byte) length;
    return offset + 1;
  }

  private static int readLength(byte[] page, int offset) {
    int first = page[offset];
    return first >= 0 ? first : readLongLength(page, offset);
  }

  private static int readLongLength(byte[] page, int offset) {
    int length = 0;
    for (int shift = 0; ; shift += 7) {
      int next = page[offset++];
      length |= (next & 0x7f) << shift;
      if (next >= 0) {
        return length;
      }
    }
  }

  private static int skipLength(byte[] page, int offset) {
    return page[offset] >= 0 ? offset + 1 : offset + width(readLongLength(page, offset));
  }
}
