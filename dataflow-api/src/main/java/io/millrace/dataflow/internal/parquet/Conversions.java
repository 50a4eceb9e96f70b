package io.millrace.dataflow.internal.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.math.LongMath;
import com.google.common.primitives.Primitives;
import io.millrace.core.bytes.Bytes;
import io.millrace.dataflow.internal.parquet.ColumnType.Kind;
import io.millrace.dataflow.internal.text.Cells;
import io.millrace.dataflow.internal.text.Spelling;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;
import java.util.function.Function;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Turns a column's current value into a Java value, in two steps: to the type that holds all such
 * values, and from there to the declared one. A value that does not fit throws.
 */
final class Conversions {
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;
  private static final long SECONDS_PER_DAY = 86_400;
  private static final int NANO_DIGITS = 9;
  private static final int SHOWN_BYTES = 40;

  private final ColumnType type;
  private final boolean narrow;
  private final PageValues values;

  Conversions(SchemaElement column, PageValues values) {
    this.type = ColumnType.of(column);
    this.narrow = column.type == Type.INT32;
    this.values = values;
  }

  Kind kind() {
    return type.kind();
  }

  /** The second step; null if the column's values are of another sort altogether. */
  @Nullable Function<Object, @Nullable Object> to(Class<?> declared) {
    Class<?> target = Primitives.wrap(declared);
    return switch (type.kind()) {
      case NULL -> value -> null;
      case BOOLEAN -> target == Boolean.class ? value -> value : null;
      case INTEGER, UNSIGNED, FLOAT16, FLOAT, DOUBLE, DECIMAL -> number(target);
      case TEXT, BYTES ->
          target == String.class || target == byte[].class ? value -> value : parsed(declared);
      case UUID ->
          target == UUID.class ? value -> value : target == String.class ? Object::toString : null;
      case DATE -> target == LocalDate.class ? value -> value : null;
      case TIME -> target == LocalTime.class ? value -> value : null;
      case TIMESTAMP, INT96 -> timestamp(target);
    };
  }

  /** The first step. Binary values become text unless bytes are wanted. */
  Object plain(boolean wantsBytes) {
    long number = values.number();
    return switch (type.kind()) {
      case BOOLEAN, NULL -> number != 0;
      case INTEGER -> number;
      case UNSIGNED -> unsigned(number);
      case FLOAT16 -> halfFloat(littleEndian().getShort());
      case FLOAT -> Float.intBitsToFloat((int) number);
      case DOUBLE -> Double.longBitsToDouble(number);
      case DECIMAL -> decimal();
      case TEXT, BYTES -> wantsBytes ? copy() : text();
      case UUID -> {
        byte[] bytes = copy();
        yield new UUID(Bytes.getLong(bytes, 0), Bytes.getLong(bytes, Long.BYTES));
      }
      case DATE -> LocalDate.ofEpochDay(number);
      case TIME -> LocalTime.ofNanoOfDay(Math.multiplyExact(number, nanosPerUnit()));
      case TIMESTAMP -> {
        long perSecond = LongMath.pow(10, type.scale());
        yield Instant.ofEpochSecond(number / perSecond, number % perSecond * nanosPerUnit());
      }
      case INT96 -> {
        ByteBuffer bytes = littleEndian();
        long nanos = bytes.getLong();
        yield Instant.ofEpochSecond((bytes.getInt() - JULIAN_DAY_OF_1970) * SECONDS_PER_DAY, nanos);
      }
    };
  }

  /** The current value for a message, even if the first step fails. */
  String show() {
    try {
      return Cells.format(plain(false));
    } catch (RuntimeException e) {
      return values.isBinary()
          ? "0x" + HexFormat.of().formatHex(copy(), 0, Math.min(values.length(), SHOWN_BYTES))
          : Long.toString(values.number());
    }
  }

  String text() {
    String text = new String(values.bytes(), values.offset(), values.length(), UTF_8);
    if (text.indexOf('\uFFFD') >= 0
        && !Utf8.isWellFormed(values.bytes(), values.offset(), values.length())) {
      throw new IllegalArgumentException("not UTF-8 text; declare a byte[]");
    }
    return text;
  }

  private byte[] copy() {
    return Arrays.copyOfRange(values.bytes(), values.offset(), values.offset() + values.length());
  }

  private ByteBuffer littleEndian() {
    return ByteBuffer.wrap(values.bytes(), values.offset(), values.length())
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  private long nanosPerUnit() {
    return LongMath.pow(10, NANO_DIGITS - type.scale());
  }

  private Number unsigned(long bits) {
    if (narrow) {
      return Integer.toUnsignedLong((int) bits);
    }
    return bits >= 0 ? (Number) bits : new BigInteger(Long.toUnsignedString(bits));
  }

  private BigDecimal decimal() {
    if (!values.isBinary()) {
      return BigDecimal.valueOf(values.number(), type.scale());
    }
    BigInteger unscaled = new BigInteger(values.bytes(), values.offset(), values.length());
    return unscaled.bitLength() < Long.SIZE
        ? BigDecimal.valueOf(unscaled.longValue(), type.scale())
        : new BigDecimal(unscaled, type.scale());
  }

  /** IEEE 754 binary16: a sign, five bits of exponent and ten of fraction. */
  private static float halfFloat(short bits) {
    int exponent = (bits >> 10) & 0x1F;
    int fraction = bits & 0x3FF;
    float size;
    if (exponent == 0x1F) {
      size = fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
    } else {
      size = Math.scalb((float) (exponent == 0 ? 2 * fraction : 0x400 + fraction), exponent - 25);
    }
    return bits < 0 ? -size : size;
  }

  private static Function<Object, @Nullable Object> parsed(Class<?> declared) {
    Cells.Parser parser = Cells.parser(declared, Spelling.USUAL);
    return text -> parser.parse((String) text);
  }

  /** A timestamp with no zone counts as one in UTC, and the other way round. */
  private static @Nullable Function<Object, @Nullable Object> timestamp(Class<?> target) {
    if (target == Instant.class) {
      return value -> value;
    } else if (target == LocalDateTime.class) {
      return value -> LocalDateTime.ofInstant((Instant) value, ZoneOffset.UTC);
    } else if (target == OffsetDateTime.class) {
      return value -> ((Instant) value).atOffset(ZoneOffset.UTC);
    }
    return target == ZonedDateTime.class ? value -> ((Instant) value).atZone(ZoneOffset.UTC) : null;
  }

  private static @Nullable Function<Object, @Nullable Object> number(Class<?> target) {
    if (target == Long.class) {
      return value -> whole(value);
    } else if (target == Integer.class) {
      return value -> Math.toIntExact(whole(value));
    } else if (target == Short.class) {
      return value -> exact(value).shortValueExact();
    } else if (target == Byte.class) {
      return value -> exact(value).byteValueExact();
    } else if (target == Double.class) {
      return value -> nearest((Number) value, ((Number) value).doubleValue());
    } else if (target == Float.class) {
      return value -> (float) nearest((Number) value, ((Number) value).floatValue());
    } else if (target == BigInteger.class) {
      return value -> exact(value).toBigIntegerExact();
    }
    return target == BigDecimal.class
        ? value -> value instanceof BigDecimal ? value : new BigDecimal(value.toString())
        : null;
  }

  private static long whole(Object number) {
    return number instanceof Long whole ? whole : exact(number).longValueExact();
  }

  /** A fraction may be rounded, as it is when it is read from text. A whole number may not. */
  private static double nearest(Number number, double rounded) {
    boolean fits;
    if (number instanceof Long || number instanceof BigInteger) {
      fits = new BigDecimal(rounded).compareTo(exact(number)) == 0;
    } else {
      boolean wasInfinite =
          !(number instanceof BigDecimal) && Double.isInfinite(number.doubleValue());
      fits = wasInfinite || !Double.isInfinite(rounded);
    }
    if (!fits) {
      throw new ArithmeticException();
    }
    return rounded;
  }

  private static BigDecimal exact(Object number) {
    if (number instanceof BigDecimal decimal) {
      return decimal;
    } else if (number instanceof Long whole) {
      return BigDecimal.valueOf(whole);
    }
    return number instanceof BigInteger big
        ? new BigDecimal(big)
        : new BigDecimal(((Number) number).doubleValue());
  }
}
