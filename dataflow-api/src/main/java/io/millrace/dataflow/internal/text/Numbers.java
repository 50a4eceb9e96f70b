package io.millrace.dataflow.internal.text;

import com.google.common.primitives.Primitives;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.text.Spelling.DecimalMark;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads numbers with either decimal mark and with grouped thousands, but never guesses. */
final class Numbers {
  /** The JDK needs quadratic time to parse digits. */
  private static final int MAX_LENGTH = 10_000;

  /** Spaces of several widths, and apostrophes. */
  private static final String GROUP_MARKS = " \u00a0\u2009\u202f'\u2019";

  private Numbers() {}

  static boolean reads(Class<?> boxed) {
    return isWhole(boxed)
        || boxed == Double.class
        || boxed == Float.class
        || boxed == BigDecimal.class;
  }

  private static boolean isWhole(Class<?> boxed) {
    return boxed == Long.class
        || boxed == Integer.class
        || boxed == Short.class
        || boxed == Byte.class
        || boxed == BigInteger.class;
  }

  /** Passes on the text of a number that is about to be written, if it would read back. */
  static String readable(String text) {
    if (text.length() > MAX_LENGTH) {
      throw new DataflowException(
          "Cannot write a number of more than " + MAX_LENGTH + " characters");
    }
    return text;
  }

  static Object parse(String text, Class<?> boxed, DecimalMark mark) {
    if (text.length() > MAX_LENGTH) {
      throw new IllegalArgumentException("a number may have " + MAX_LENGTH + " characters at most");
    }
    String signed = text.replace('\u2212', '-');
    if (boxed == Double.class || boxed == Float.class) {
      String name = notFinite(signed);
      return floating(name != null ? name : plain(signed, mark, false), name == null, boxed);
    }
    String plain = plain(signed, mark, isWhole(boxed));
    if (isWhole(boxed)) {
      return whole(plain, boxed);
    }
    try {
      return new BigDecimal(plain);
    } catch (NumberFormatException e) {
      throw doesNotFit(boxed);
    }
  }

  private static @Nullable String notFinite(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "nan" -> "NaN";
      case "inf", "+inf", "infinity", "+infinity" -> "Infinity";
      case "-inf", "-infinity" -> "-Infinity";
      default -> null;
    };
  }

  private static Number floating(String plain, boolean finite, Class<?> boxed) {
    Number value;
    if (boxed == Float.class) {
      value = Float.valueOf(plain);
    } else {
      value = Double.valueOf(plain);
    }
    boolean vanished = value.doubleValue() == 0 && !isZero(plain);
    if (finite && (vanished || Double.isInfinite(value.doubleValue()))) {
      throw doesNotFit(boxed);
    }
    return value;
  }

  private static boolean isZero(String plain) {
    for (int i = 0; i < plain.length() && plain.charAt(i) != 'E'; i++) {
      if (plain.charAt(i) >= '1' && plain.charAt(i) <= '9') {
        return false;
      }
    }
    return true;
  }

  private static Object whole(String plain, Class<?> boxed) {
    if (plain.indexOf('E') >= 0) {
      // This is what a spreadsheet leaves of a long id.
      throw new IllegalArgumentException("a whole number with an exponent may have lost digits");
    }
    BigInteger value;
    try {
      value = new BigDecimal(plain).toBigIntegerExact();
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException("not a whole number", e);
    }
    try {
      if (boxed == Long.class) {
        return value.longValueExact();
      } else if (boxed == Integer.class) {
        return value.intValueExact();
      } else if (boxed == Short.class) {
        return value.shortValueExact();
      } else if (boxed == Byte.class) {
        return value.byteValueExact();
      }
      return value;
    } catch (ArithmeticException e) {
      throw doesNotFit(boxed);
    }
  }

  private static IllegalArgumentException doesNotFit(Class<?> boxed) {
    return new IllegalArgumentException(
        "the number does not fit the type " + Primitives.unwrap(boxed).getSimpleName());
  }

  /** Respells a number as Java does. */
  private static String plain(String text, DecimalMark mark, boolean whole) {
    String byPoint = respell(text, '.', ',');
    String byComma = respell(text, ',', '.');
    if (byPoint == null && byComma == null) {
      throw new IllegalArgumentException("not a number");
    }
    if (byPoint == null) {
      // Were this accepted, a 1.234 in the next row would pass for a fraction.
      if (mark == DecimalMark.POINT || mark == DecimalMark.LIKELY_POINT || byComma == null) {
        throw new IllegalArgumentException(
            "not a number with a decimal point; if the file has decimal commas, set decimalComma()");
      }
      return byComma;
    }
    if (mark == DecimalMark.COMMA) {
      if (byComma == null) {
        throw new IllegalArgumentException("not a number with a comma, as decimalComma() demands");
      }
      return byComma;
    }
    boolean trusted =
        mark == DecimalMark.POINT
            || (mark == DecimalMark.LIKELY_POINT && !whole && text.indexOf(',') < 0);
    if (!trusted && byComma != null && !byComma.equals(byPoint)) {
      throw new IllegalArgumentException(
          "could be " + byPoint + " or " + byComma + "; set decimalPoint() or decimalComma()");
    }
    return byPoint;
  }

  /** Returns null unless the text is a number under these marks. */
  private static @Nullable String respell(String text, char decimalMark, char groupMark) {
    StringBuilder plain = new StringBuilder(text.length());
    int start = copySign(text, 0, plain);
    int at = copyDigits(text, start, plain);
    int digits = at - start;
    char next = charAt(text, at);
    if (next == groupMark || GROUP_MARKS.indexOf(next) >= 0) {
      if (digits == 0 || digits > 3 || text.charAt(start) == '0') {
        return null;
      }
      while (charAt(text, at) == next) {
        int end = copyDigits(text, at + 1, plain);
        int length = end - at - 1;
        boolean lakh = length == 2 && next == ',' && digits < 3 && charAt(text, end) == next;
        if (length != 3 && !lakh) {
          return null;
        }
        at = end;
      }
    }
    if (charAt(text, at) == decimalMark) {
      int end = copyDigits(text, at + 1, plain.append('.'));
      digits += end - at - 1;
      at = end;
    }
    if (charAt(text, at) == 'e' || charAt(text, at) == 'E') {
      int exponent = copySign(text, at + 1, plain.append('E'));
      at = copyDigits(text, exponent, plain);
      if (at == exponent) {
        return null;
      }
    }
    return digits > 0 && at == text.length() ? plain.toString() : null;
  }

  private static int copySign(String text, int at, StringBuilder plain) {
    char c = charAt(text, at);
    if (c == '-') {
      plain.append(c);
    }
    return c == '-' || c == '+' ? at + 1 : at;
  }

  private static int copyDigits(String text, int start, StringBuilder plain) {
    int at = start;
    while (charAt(text, at) >= '0' && charAt(text, at) <= '9') {
      plain.append(text.charAt(at++));
    }
    return at;
  }

  private static char charAt(String text, int at) {
    return at < text.length() ? text.charAt(at) : 0;
  }
}
