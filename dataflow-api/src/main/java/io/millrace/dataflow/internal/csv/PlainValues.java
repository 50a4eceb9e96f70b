package io.millrace.dataflow.internal.csv;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/**
 * Parses the plainest spellings straight from bytes, eight of which must follow the range. It
 * declines all others, and never disagrees with {@code Cells}, which takes over then.
 */
final class PlainValues {
  /** Stands for a declined whole number. */
  static final long DECLINED = Long.MIN_VALUE;

  private static final int MAX_DIGITS = 18;
  private static final long[] POWERS = new long[MAX_DIGITS + 1];

  static {
    POWERS[0] = 1;
    for (int i = 1; i < POWERS.length; i++) {
      POWERS[i] = POWERS[i - 1] * 10;
    }
  }

  private final byte decimalMark;

  /** A number of fraction digits that is declined. */
  private final int doubtfulScale;

  /** Of the last {@link #unscaled} number. */
  private int scale;

  /** If the mark is not certain, three digits after it could be a group of thousands. */
  PlainValues(char decimalMark, boolean certain) {
    this.decimalMark = (byte) decimalMark;
    doubtfulScale = certain ? -1 : 3;
  }

  static long whole(byte[] bytes, int start, int end) {
    boolean negative = bytes[start] == '-';
    long value = digits(bytes, negative ? start + 1 : start, end);
    return value < 0 ? DECLINED : negative ? -value : value;
  }

  @Nullable BigDecimal decimal(byte[] bytes, int start, int end) {
    long unscaled = unscaled(bytes, start, end);
    return unscaled < 0
        ? null
        : BigDecimal.valueOf(bytes[start] == '-' ? -unscaled : unscaled, scale);
  }

  /** NaN if declined. A quotient of two exact doubles is correctly rounded. */
  double asDouble(byte[] bytes, int start, int end) {
    long unscaled = unscaled(bytes, start, end);
    if (unscaled < 0) {
      return Double.NaN;
    }
    if (unscaled > 1L << 53) {
      String text = new String(bytes, start, end - start, StandardCharsets.ISO_8859_1);
      return Double.parseDouble(text.replace(',', '.'));
    }
    double value = unscaled / (double) POWERS[scale];
    return bytes[start] == '-' ? -value : value;
  }

  /** NaN if declined. */
  float asFloat(byte[] bytes, int start, int end) {
    long unscaled = unscaled(bytes, start, end);
    if (unscaled < 0 || unscaled > 1 << 24 || scale > 10) {
      return Float.NaN;
    }
    float value = unscaled / (float) POWERS[scale];
    return bytes[start] == '-' ? -value : value;
  }

  /** The digits without sign and decimal mark. Negative if declined. */
  private long unscaled(byte[] bytes, int start, int end) {
    int first = bytes[start] == '-' ? start + 1 : start;
    int length = end - first;
    if (length <= 0 || length > Long.BYTES) {
      return longUnscaled(bytes, first, end);
    }
    long word = padded(bytes, first, length);
    long found = Words.matches(word, decimalMark);
    if (found == 0) {
      scale = 0;
      return eightDigits(word);
    }
    // The digits before the mark move up into its place.
    int markBit = Long.numberOfTrailingZeros(found) & -Byte.SIZE;
    long before = word & ~(-1L << markBit);
    long after = word & (-0x100L << markBit);
    scale = Long.BYTES - 1 - markBit / Byte.SIZE;
    return length == 1 || scale == doubtfulScale ? -1 : eightDigits('0' | (before << 8) | after);
  }

  private long longUnscaled(byte[] bytes, int first, int end) {
    int mark = first;
    long found;
    while ((found = Words.matches(Words.at(bytes, mark), decimalMark)) == 0
        && mark + Long.BYTES < end) {
      mark += Long.BYTES;
    }
    mark += Long.numberOfTrailingZeros(found) >>> 3;
    if (mark >= end) {
      scale = 0;
      return digits(bytes, first, end);
    }
    scale = end - mark - 1;
    if (end - first - 1 > MAX_DIGITS || scale == doubtfulScale) {
      return -1;
    }
    long whole = digits(bytes, first, mark);
    long fraction = digits(bytes, mark + 1, end);
    return (whole | fraction) < 0 ? -1 : whole * POWERS[scale] + fraction;
  }

  /** For yyyy-MM-dd. */
  static @Nullable LocalDate date(byte[] bytes, int start, int end) {
    if (end - start != 10 || bytes[start + 4] != '-' || bytes[start + 7] != '-') {
      return null;
    }
    long head = Words.at(bytes, start);
    long year = head & 0xffffffffL;
    long month = (head >>> 8) & (0xffffL << 32);
    long day = Words.at(bytes, start + 2) & (0xffffL << 48);
    int value = (int) eightDigits(year | month | day);
    try {
      return value < 0 ? null : LocalDate.of(value / 10_000, value / 100 % 100, value % 100);
    } catch (DateTimeException e) {
      return null;
    }
  }

  /** For yyyy-MM-dd, a T or a space, HH:mm:ss and any fraction. */
  static @Nullable LocalDateTime dateTime(byte[] bytes, int start, int end) {
    int clock = start + 11;
    int fraction = clock + 9;
    if (end < fraction - 1
        || end > fraction + 9
        || (bytes[clock - 1] != 'T' && bytes[clock - 1] != ' ')
        || bytes[clock + 2] != ':'
        || bytes[clock + 5] != ':'
        || (end >= fraction && bytes[fraction - 1] != '.')) {
      return null;
    }
    LocalDate date = date(bytes, start, clock - 1);
    long hour = digits(bytes, clock, clock + 2);
    long minute = digits(bytes, clock + 3, clock + 5);
    long second = digits(bytes, clock + 6, clock + 8);
    long nanos = end < fraction ? 0 : digits(bytes, fraction, end) * POWERS[fraction + 9 - end];
    if (date == null || (hour | minute | second | nanos) < 0) {
      return null;
    }
    return hour > 23 || minute > 59 || second > 59
        ? null
        : date.atTime((int) hour, (int) minute, (int) second, (int) nanos);
  }

  /** The value of one to eighteen digits, or else a negative number. */
  private static long digits(byte[] bytes, int start, int end) {
    int length = end - start;
    if (length > Long.BYTES) {
      return length > MAX_DIGITS ? -1 : manyDigits(bytes, start, end);
    }
    return length <= 0 ? -1 : eightDigits(padded(bytes, start, length));
  }

  /** One to eight bytes, after as many zeros as fill the word. */
  private static long padded(byte[] bytes, int start, int length) {
    int padding = (Long.BYTES - length) * Byte.SIZE;
    long zeros = ('0' * Words.ONES) & ~(-1L << padding);
    return (Words.at(bytes, start) << padding) | zeros;
  }

  private static long manyDigits(byte[] bytes, int start, int end) {
    long high = digits(bytes, start, end - Long.BYTES);
    long low = eightDigits(Words.at(bytes, end - Long.BYTES));
    return (high | low) < 0 ? -1 : high * POWERS[Long.BYTES] + low;
  }

  private static long eightDigits(long word) {
    long values = word - '0' * Words.ONES;
    if (((values | (word + (0x7f - '9') * Words.ONES)) & Words.HIGH_BITS) != 0) {
      return -1;
    }
    long pairs = (values * 10 + (values >>> 8)) & 0x00ff00ff00ff00ffL;
    long quads = (pairs * 100 + (pairs >>> 16)) & 0x0000ffff0000ffffL;
    return (quads * 10_000 + (quads >>> 32)) & 0xffffffffL;
  }
}
