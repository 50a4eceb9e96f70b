package io.millrace.dataflow.internal.codec;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.Bytes;

/**
 * The one form of a string: UTF-8 with bytes 0 and 1 escaped, and then a 0. An unpaired surrogate
 * is encoded as the code point that it is. A first character in printable ASCII serves as the tag.
 */
final class Strings {
  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final long TWOS = 0x0202020202020202L;

  /** For shorter strings, a loop is quicker than a bulk copy and a scan of what it wrote. */
  private static final int BULK_LENGTH = 16;

  private Strings() {}

  static void write(String text, ByteSink out) {
    int length = text.length();
    int first = length == 0 ? 0 : text.charAt(0);
    if (first <= Tag.LOW_STRING || first >= Tag.HIGH_STRING) {
      out.write(first <= Tag.LOW_STRING ? Tag.LOW_STRING : Tag.HIGH_STRING);
    }
    int start = out.length();
    boolean written =
        length < BULK_LENGTH ? writeShortAscii(text, out) : isLatin1(text) && writeAscii(text, out);
    if (!written) {
      out.truncate(start);
      writeCodePoints(text, out);
    }
  }

  private static boolean writeShortAscii(String text, ByteSink out) {
    int length = text.length();
    int start = out.claim(length + 1);
    byte[] bytes = out.array();
    int bits = 0;
    for (int i = 0; i < length; i++) {
      char next = text.charAt(i);
      bits |= next | (next - 2);
      bytes[start + i] = (byte) next;
    }
    bytes[start + length] = Tag.END;
    return (bits & ~0x7f) == 0;
  }

  /** For a string held as one byte a character, the JIT compiler removes this loop. */
  private static boolean isLatin1(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 0xff) {
        return false;
      }
    }
    return true;
  }

  @SuppressWarnings("deprecation") // The only bulk copy out of a string that allocates nothing.
  private static boolean writeAscii(String text, ByteSink out) {
    int length = text.length();
    int start = out.claim(length + Long.BYTES);
    byte[] bytes = out.array();
    text.getBytes(0, length, bytes, start);
    bytes[start + length] = Tag.END;
    out.truncate(start + length + 1);
    return endOfAscii(bytes, start) == start + length;
  }

  /** The offset of the next byte that is not a character by itself. */
  private static int endOfAscii(byte[] bytes, int from) {
    int at = from;
    for (; at <= bytes.length - Long.BYTES; at += Long.BYTES) {
      long word = Bytes.getLittleEndianLong(bytes, at);
      long special = ((word - TWOS) | word) & HIGH_BITS;
      if (special != 0) {
        return at + (Long.numberOfTrailingZeros(special) >>> 3);
      }
    }
    while (bytes[at] > Encoder.ESCAPE) {
      at++;
    }
    return at;
  }

  private static void writeCodePoints(String text, ByteSink out) {
    for (int i = 0; i < text.length(); ) {
      int point = text.codePointAt(i);
      i += Character.charCount(point);
      if (point <= Encoder.ESCAPE) {
        Encoder.writeEscaped(point, out);
      } else if (point < 0x80) {
        out.write(point);
      } else {
        int following = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
        out.write((0xff80 >> following) | (point >> (6 * following)));
        while (--following >= 0) {
          out.write(0x80 | ((point >> (6 * following)) & 0x3f));
        }
      }
    }
    out.write(Tag.END);
  }

  @SuppressWarnings("deprecation") // The one constructor that is small enough to be inlined.
  static String read(Decoder in) {
    int tag = in.peek();
    if (tag == Tag.LOW_STRING || tag == Tag.HIGH_STRING) {
      in.take(1);
    }
    byte[] bytes = in.array();
    int start = in.take(0);
    int end = endOfAscii(bytes, start);
    if (bytes[end] != Tag.END) {
      return readCodePoints(in);
    }
    in.take(end - start + 1);
    return new String(bytes, 0, start, end - start);
  }

  private static String readCodePoints(Decoder in) {
    char[] chars = new char[in.distanceToEnd()];
    int length = 0;
    while (in.hasMore()) {
      int point = in.readUnescaped();
      if (point >= 0x80) {
        int following = point < 0xe0 ? 1 : point < 0xf0 ? 2 : 3;
        point &= 0x3f >> following;
        while (--following >= 0) {
          point = (point << 6) | (in.readByte() & 0x3f);
        }
      }
      length += Character.toChars(point, chars, length);
    }
    return new String(chars, 0, length);
  }
}
