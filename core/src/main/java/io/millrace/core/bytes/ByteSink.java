package io.millrace.core.bytes;

import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** A growing array that takes what a {@link DataOutputStream} would write, without its locks. */
public final class ByteSink extends OutputStream implements DataOutput {
  private static final int MAX_ARRAY = Integer.MAX_VALUE - 8;

  private byte[] bytes;
  private int length;

  public ByteSink(int capacity) {
    bytes = new byte[capacity];
  }

  /** The backing array, valid until the next write. */
  public byte[] array() {
    return bytes;
  }

  public int length() {
    return length;
  }

  /** Forgets all but the first {@code length} bytes. */
  public void truncate(int length) {
    this.length = length;
  }

  /** Appends {@code count} bytes for the caller to fill in, and returns their offset. */
  public int claim(int count) {
    int offset = length;
    if (count > bytes.length - offset) {
      grow(count);
    }
    length = offset + count;
    return offset;
  }

  private void grow(int count) {
    long needed = (long) length + count;
    if (needed > MAX_ARRAY) {
      throw new IllegalArgumentException("A record cannot be larger than 2 GB: " + needed);
    }
    bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_ARRAY, Math.max(needed + 64, 2L * length)));
  }

  @Override
  public void write(int value) {
    int offset = claim(1);
    bytes[offset] = (byte) value;
  }

  @Override
  public void write(byte[] source) {
    write(source, 0, source.length);
  }

  @Override
  public void write(byte[] source, int from, int count) {
    int offset = claim(count);
    System.arraycopy(source, from, bytes, offset, count);
  }

  @Override
  public void writeBoolean(boolean value) {
    write(value ? 1 : 0);
  }

  @Override
  public void writeByte(int value) {
    write(value);
  }

  @Override
  public void writeShort(int value) {
    write(value >>> 8);
    write(value);
  }

  @Override
  public void writeChar(int value) {
    writeShort(value);
  }

  @Override
  public void writeInt(int value) {
    int offset = claim(Integer.BYTES);
    Bytes.putInt(bytes, offset, value);
  }

  @Override
  public void writeLong(long value) {
    int offset = claim(Long.BYTES);
    Bytes.putLong(bytes, offset, value);
  }

  @Override
  public void writeFloat(float value) {
    writeInt(Float.floatToIntBits(value));
  }

  @Override
  public void writeDouble(double value) {
    writeLong(Double.doubleToLongBits(value));
  }

  @Override
  public void writeBytes(String text) {
    for (int i = 0; i < text.length(); i++) {
      write(text.charAt(i));
    }
  }

  @Override
  public void writeChars(String text) {
    for (int i = 0; i < text.length(); i++) {
      writeChar(text.charAt(i));
    }
  }

  @Override
  public void writeUTF(String text) throws IOException {
    new DataOutputStream(this).writeUTF(text);
  }
}
