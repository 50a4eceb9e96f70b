package io.millrace.dataflow.internal.codec;

/** The first byte of a value. Keys of different types are ordered by it. */
final class Tag {
  /** Ends a sequence, which thus sorts before any longer one. */
  static final int END = 0x00;

  static final int NULL = 0x01;

  /** A user's class that is the declared one, and needs no id. */
  static final int DECLARED = 0x02;

  static final int BOOLEAN = 0x03;
  static final int BYTE = 0x04;
  static final int SHORT = 0x05;
  static final int CHARACTER = 0x06;
  static final int FLOAT = 0x07;
  static final int DOUBLE = 0x08;
  static final int BIG_INTEGER = 0x09;
  static final int UUID = 0x0a;
  static final int DECIMAL = 0x0b;
  static final int OPTIONAL = 0x0c;
  static final int PAIR = 0x0d;
  static final int LIST = 0x0e;
  static final int SET = 0x0f;
  static final int MAP = 0x10;

  /** The first of eight. */
  static final int PRIMITIVE_ARRAY = 0x11;

  /** A string that is empty or starts with a control character. Printable ASCII needs no tag. */
  static final int LOW_STRING = 0x1f;

  /** A string that starts beyond printable ASCII. */
  static final int HIGH_STRING = 0x7f;

  /** A long's tag lies around this one by its sign and length: from 9 below to 8 above. */
  static final int LONG_ZERO = 0x89;

  static final int LAST_LONG = LONG_ZERO + Long.BYTES;
  static final int INTEGER_ZERO = LAST_LONG + 2 + Integer.BYTES;
  static final int LAST_INTEGER = INTEGER_ZERO + Integer.BYTES;

  /** The first of up to sixteen for Hadoop's own Writables. */
  static final int STOCK_WRITABLE = 0xa0;

  /** The first of up to sixteen for {@code java.time}. */
  static final int TIME = 0xb0;

  /** From here on, the tag is the first of the four bytes of a class's id. */
  static final int CLASS_ID = 0xc0;

  private Tag() {}
}
