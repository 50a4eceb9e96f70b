package io.millrace.dataflow.internal.codec;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.Bytes;

/** The writing of one value, and the forms of the numbers and bytes that it is made of. */
final class Encoder {
  /** Low enough that writing and reading fit a thread's usual stack several times over. */
  static final int MAX_DEPTH = 500;

  /** Precedes a byte that would otherwise be taken for {@link Tag#END} or for this one. */
  static final int ESCAPE = 1;

  private ByteSink sink = new ByteSink(0);
  private boolean canonical;
  private boolean exact;
  private int depth;

  void start(ByteSink sink, boolean canonical) {
    if (this.sink != sink) {
      this.sink = sink;
    }
    this.canonical = canonical;
    exact = true;
    depth = 0;
  }

  ByteSink sink() {
    return sink;
  }

  boolean isCanonical() {
    return canonical;
  }

  boolean isExact() {
    return exact;
  }

  /** What is read back will be an equal key, but not this very value. */
  void markInexact() {
    exact = false;
  }

  void enter(Object value) {
    if (++depth > MAX_DEPTH) {
      throw tooDeep(value);
    }
  }

  private static Unwritable tooDeep(Object value) {
    return new Unwritable(
        value.getClass(),
        "the value contains itself, or is nested more than " + MAX_DEPTH + " levels deep.");
  }

  void leave() {
    depth--;
  }

  void writeByte(int value) {
    sink.write(value);
  }

  void writeNumber(long value) {
    writeNumber(Tag.LONG_ZERO, value, sink);
  }

  /** A tag that tells sign and length, and the significant bytes. No branch depends on either. */
  static void writeNumber(int zeroTag, long value, ByteSink sink) {
    long sign = value >> 63;
    int length = (71 - Long.numberOfLeadingZeros(value ^ sign)) >>> 3;
    int at = sink.claim(1 + Long.BYTES);
    byte[] bytes = sink.array();
    bytes[at] = (byte) (zeroTag + (length ^ (int) sign));
    Bytes.putLong(bytes, at + 1, value << (Long.SIZE - 8 * length));
    sink.truncate(at + 1 + length);
  }

  void writeDouble(double value) {
    sink.writeLong(orderedBits(value) ^ Long.MIN_VALUE);
  }

  void writeFloat(float value) {
    sink.writeInt(orderedBits(value) ^ Integer.MIN_VALUE);
  }

  /** Bits whose signed order is that of the numbers. Adding zero turns -0.0 into 0.0. */
  long orderedBits(double value) {
    long bits = Double.doubleToRawLongBits(value);
    if (canonical) {
      long usual = Double.doubleToLongBits(value + 0.0);
      exact &= usual == bits;
      bits = usual;
    }
    return bits ^ (bits >> 63 >>> 1);
  }

  int orderedBits(float value) {
    int bits = Float.floatToRawIntBits(value);
    if (canonical) {
      int usual = Float.floatToIntBits(value + 0.0f);
      exact &= usual == bits;
      bits = usual;
    }
    return bits ^ (bits >> 31 >>> 1);
  }

  /** The first {@code length} bytes, which as a key are in unsigned order. */
  void writeBytes(byte[] bytes, int length) {
    if (!canonical) {
      writeNumber(length);
      sink.write(bytes, 0, length);
      return;
    }
    int from = 0;
    for (int i = 0; i < length; i++) {
      if ((bytes[i] & 0xff) <= ESCAPE) {
        sink.write(bytes, from, i - from);
        writeEscaped(bytes[i], sink);
        from = i + 1;
      }
    }
    sink.write(bytes, from, length - from);
    sink.write(Tag.END);
  }

  static void writeEscaped(int zeroOrOne, ByteSink sink) {
    sink.write(ESCAPE);
    sink.write(zeroOrOne + 1);
  }
}
