package io.millrace.dataflow.internal.codec;

import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * A BigDecimal. The plain form is its scale and its unscaled value. A key is its sign, its exponent
 * and its significant digits, two to a byte whose lowest bit says that more follow; the digits of a
 * negative number are inverted.
 */
final class DecimalForm extends Form {
  /** A key is read back with its zeros written out, which must not exhaust the heap. */
  static final int MAX_IMPLIED_ZEROS = 10_000;

  private static final int LONG_DIGITS = 18;

  private DecimalForm(Forms forms) {
    super(forms, Tag.DECIMAL);
  }

  static Form of(Forms forms) {
    return new DecimalForm(forms);
  }

  @Override
  void write(Object value, Slot slot) {
    BigDecimal number = (BigDecimal) value;
    if (out.isCanonical()) {
      writeKey(number);
    } else if (number.precision() <= LONG_DIGITS) {
      out.writeNumber(2L * number.scale());
      out.writeNumber(unscaledLong(number));
    } else {
      out.writeNumber(2L * number.scale() + 1);
      ScalarForm.writeBigInteger(number.unscaledValue(), out);
    }
  }

  @Override
  Object read(Slot slot) {
    if (in.isCanonical()) {
      return readKey();
    }
    long header = in.readNumber();
    int scale = (int) (header >> 1);
    return (header & 1) == 0
        ? BigDecimal.valueOf(in.readNumber(), scale)
        : new BigDecimal(ScalarForm.readBigInteger(in), scale);
  }

  /** Unlike unscaledValue(), makes no BigInteger. */
  private static long unscaledLong(BigDecimal number) {
    return number.scaleByPowerOfTen(number.scale()).longValue();
  }

  private void writeKey(BigDecimal number) {
    int sign = number.signum();
    int scale = number.scale();
    out.writeByte(sign + 1);
    boolean endsInZero = true;
    if (sign != 0) {
      if (scale < -MAX_IMPLIED_ZEROS) {
        throw new Unwritable(
            BigDecimal.class,
            "a key's scale may not be below -" + MAX_IMPLIED_ZEROS + ", and is " + scale + ".");
      }
      int precision = number.precision();
      out.writeNumber(sign * ((long) precision - scale));
      byte[] pairs = precision <= LONG_DIGITS ? pairsOfLong(number) : pairsOfText(number);
      int last = pairs.length - 1;
      endsInZero = (precision % 2 == 0 ? pairs[last] % 10 : pairs[last]) == 0;
      while (pairs[last] == 0) {
        last--;
      }
      for (int i = 0; i <= last; i++) {
        out.writeByte((2 * pairs[i] + (i < last ? 1 : 0)) ^ (sign >> 1));
      }
    }
    if (scale < 0 || (scale > 0 && endsInZero)) {
      out.markInexact();
    }
  }

  /** The digits in base 100, with a zero added to an odd count. */
  private static byte[] pairsOfLong(BigDecimal number) {
    byte[] pairs = new byte[(number.precision() + 1) / 2];
    long rest = Math.abs(unscaledLong(number)) * (number.precision() % 2 == 0 ? 1 : 10);
    for (int i = pairs.length - 1; i >= 0; i--, rest /= 100) {
      pairs[i] = (byte) (rest % 100);
    }
    return pairs;
  }

  private static byte[] pairsOfText(BigDecimal number) {
    String digits = number.unscaledValue().abs() + "0";
    byte[] pairs = new byte[digits.length() / 2];
    for (int i = 0; i < pairs.length; i++) {
      pairs[i] = (byte) Integer.parseInt(digits, 2 * i, 2 * i + 2, 10);
    }
    return pairs;
  }

  private BigDecimal readKey() {
    int sign = in.readByte() - 1;
    if (sign == 0) {
      return BigDecimal.ZERO;
    }
    long scale = -sign * in.readNumber();
    BigInteger high = null;
    long low = 0;
    long lowUnit = 1;
    for (boolean more = true; more; ) {
      if (lowUnit == 1_000_000_000_000_000_000L) {
        high = append(high == null ? BigInteger.ZERO : high, lowUnit, low);
        low = 0;
        lowUnit = 1;
      }
      int next = (in.readByte() ^ (sign >> 1)) & 0xff;
      int pair = next >> 1;
      more = (next & 1) != 0;
      boolean oneDigit = !more && pair % 10 == 0;
      int base = oneDigit ? 10 : 100;
      low = low * base + (long) sign * (oneDigit ? pair / 10 : pair);
      lowUnit *= base;
      scale += oneDigit ? 1 : 2;
    }
    BigDecimal number =
        high == null
            ? BigDecimal.valueOf(low, (int) scale)
            : new BigDecimal(append(high, lowUnit, low), (int) scale);
    return scale < 0 ? number.setScale(0) : number;
  }

  private static BigInteger append(BigInteger high, long lowUnit, long low) {
    return high.multiply(BigInteger.valueOf(lowUnit)).add(BigInteger.valueOf(low));
  }
}
