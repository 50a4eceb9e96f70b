package io.millrace.dataflow.internal.parquet;

import io.millrace.core.bytes.Bytes;

/**
 * Decodes Parquet's mix of repeated and bit-packed runs, in which levels, dictionary ids and
 * booleans come. The bytes must be followed by {@link ChunkPages#PADDING}.
 */
final class Runs {
  private byte[] bytes = new byte[0];
  private int position;
  private int end;
  private int width;
  private long mask;
  private long left;
  private boolean packed;
  private int repeated;
  private long bit;

  void begin(byte[] bytes, int from, int end, int width) {
    if (width < 0 || width > Integer.SIZE) {
      throw new IllegalArgumentException("numbers cannot be " + width + " bits wide");
    }
    this.bytes = bytes;
    this.position = from;
    this.end = end;
    this.width = width;
    mask = (1L << width) - 1;
    packed = false;
    repeated = 0;
    left = width == 0 ? Long.MAX_VALUE : 0;
  }

  /** For bytes that are one packed run, with no header. */
  void beginPacked(byte[] bytes, int from, int end, int width) {
    begin(bytes, from, end, width);
    pack(Integer.MAX_VALUE);
  }

  int next() {
    while (left == 0) {
      nextRun();
    }
    left--;
    if (!packed) {
      return repeated;
    }
    long at = bit;
    bit = at + width;
    return (int) ((Bytes.getLittleEndianLong(bytes, (int) (at >>> 3)) >>> (at & 7)) & mask);
  }

  private void nextRun() {
    long header = 0;
    int shift = 0;
    byte part;
    do {
      part = bytes[take(1)];
      header |= (part & 0x7FL) << shift;
      shift += 7;
    } while (part < 0);
    long count = (header >>> 1) & Integer.MAX_VALUE;
    if ((header & 1) == 1) {
      pack(count);
    } else {
      packed = false;
      left = count;
      repeated = (int) (Bytes.getLittleEndianLong(bytes, take((width + 7) / Byte.SIZE)) & mask);
    }
  }

  /** Some writers cut the last run short of its padding. */
  private void pack(long groupsOfEight) {
    int length = (int) Math.min(groupsOfEight * width, end - position);
    packed = true;
    bit = (long) take(length) * Byte.SIZE;
    left = (long) length * Byte.SIZE / width;
  }

  private int take(int length) {
    if (length > end - position) {
      throw new IllegalArgumentException("a page has fewer values than its header gives");
    }
    position += length;
    return position - length;
  }
}
