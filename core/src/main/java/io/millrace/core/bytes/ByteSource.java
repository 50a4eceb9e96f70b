package io.millrace.core.bytes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.DataInput;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a range of an array as a {@link DataInputStream} would, without its locks. */
public final class ByteSource extends InputStream implements DataInput {
  private byte[] bytes = new byte[0];
  private int position;
  private int limit;
  private int mark;

  /** Makes {@code length} bytes at {@code offset} all that there is to read. */
  public void point(byte[] array, int offset, int length) {
    // Storing a reference costs a write barrier, and the array seldom changes.
    if (bytes != array) {
      bytes = array;
    }
    position = offset;
    mark = offset;
    limit = offset + length;
  }

  public void skipAll() {
    position = limit;
  }

  private int take(int count) throws EOFException {
    int offset = position;
    if (count > limit - offset) {
      position = limit;
      throw new EOFException();
    }
    position = offset + count;
    return offset;
  }

  @Override
  public int available() {
    return limit - position;
  }

  @Override
  public boolean markSupported() {
    return true;
  }

  @Override
  public void mark(int readLimit) {
    mark = position;
  }

  @Override
  public void reset() {
    position = mark;
  }

  @Override
  public int read() {
    return position < limit ? bytes[position++] & 0xff : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, target.length);
    if (position >= limit) {
      return length == 0 ? 0 : -1;
    }
    int count = Math.min(length, available());
    System.arraycopy(bytes, position, target, offset, count);
    position += count;
    return count;
  }

  @Override
  public long skip(long count) {
    int skipped = (int) Math.max(0, Math.min(count, available()));
    position += skipped;
    return skipped;
  }

  @Override
  public int skipBytes(int count) {
    return (int) skip(count);
  }

  @Override
  public void readFully(byte[] target) throws EOFException {
    readFully(target, 0, target.length);
  }

  @Override
  public void readFully(byte[] target, int offset, int length) throws EOFException {
    System.arraycopy(bytes, take(length), target, offset, length);
  }

  @Override
  public boolean readBoolean() throws EOFException {
    return readByte() != 0;
  }

  @Override
  public byte readByte() throws EOFException {
    return bytes[take(1)];
  }

  @Override
  public int readUnsignedByte() throws EOFException {
    return readByte() & 0xff;
  }

  @Override
  public short readShort() throws EOFException {
    return (short) readUnsignedShort();
  }

  @Override
  public int readUnsignedShort() throws EOFException {
    return readUnsignedByte() << 8 | readUnsignedByte();
  }

  @Override
  public char readChar() throws EOFException {
    return (char) readUnsignedShort();
  }

  @Override
  public int readInt() throws EOFException {
    return Bytes.getInt(bytes, take(Integer.BYTES));
  }

  @Override
  public long readLong() throws EOFException {
    return Bytes.getLong(bytes, take(Long.BYTES));
  }

  @Override
  public float readFloat() throws EOFException {
    return Float.intBitsToFloat(readInt());
  }

  @Override
  public double readDouble() throws EOFException {
    return Double.longBitsToDouble(readLong());
  }

  @Override
  public @Nullable String readLine() {
    if (position >= limit) {
      return null;
    }
    StringBuilder line = new StringBuilder();
    int next = read();
    for (; next >= 0 && next != '\n' && next != '\r'; next = read()) {
      line.append((char) next);
    }
    if (next == '\r' && position < limit && bytes[position] == '\n') {
      position++;
    }
    return line.toString();
  }

  @Override
  public String readUTF() throws IOException {
    int start = position;
    int length = readUnsignedShort();
    int offset = take(length);
    int bits = 0;
    for (int i = offset; i < offset + length; i++) {
      bits |= bytes[i];
    }
    if (bits >= 0) {
      return new String(bytes, offset, length, ISO_8859_1);
    }
    position = start;
    return DataInputStream.readUTF(this);
  }
}
