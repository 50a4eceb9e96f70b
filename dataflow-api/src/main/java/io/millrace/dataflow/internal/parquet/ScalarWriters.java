package io.millrace.dataflow.internal.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import com.google.common.base.Utf8;
import com.google.common.primitives.Primitives;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.parquet.ValueWriter.Content;
import io.millrace.dataflow.internal.parquet.WriteOptions.Digits;
import io.millrace.dataflow.internal.text.Cells;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Chooses the column for a single value. Nothing is rounded: what does not fit fails. */
final class ScalarWriters {
  private static final int INT32_DIGITS = 9;
  private static final int INT64_DIGITS = 18;
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  private final String name;
  private final Repetition repetition;
  private final String path;
  private final WriteOptions options;

  ScalarWriters(String name, Repetition repetition, String path, WriteOptions options) {
    this.name = name;
    this.repetition = repetition;
    this.path = path;
    this.options = options;
  }

  ValueWriter of(Class<?> declared) {
    Class<?> type = Primitives.wrap(declared);
    TimeUnit unit = options.nanoseconds() ? TimeUnit.NANOS : TimeUnit.MICROS;
    if (type == Boolean.class) {
      return column(BOOLEAN, null, (value, out) -> out.addBoolean((Boolean) value));
    } else if (type == Byte.class || type == Short.class || type == Integer.class) {
      int bits = type == Byte.class ? Byte.SIZE : Short.SIZE;
      return column(
          INT32,
          type == Integer.class ? null : LogicalTypeAnnotation.intType(bits, true),
          (value, out) -> out.addInteger(((Number) value).intValue()));
    } else if (type == Long.class) {
      return column(INT64, null, (value, out) -> out.addLong((Long) value));
    } else if (type == Float.class) {
      return column(FLOAT, null, (value, out) -> out.addFloat((Float) value));
    } else if (type == Double.class) {
      return column(DOUBLE, null, (value, out) -> out.addDouble((Double) value));
    } else if (type == BigDecimal.class) {
      return decimal(options.decimals().getOrDefault(path, options.usualDecimal()));
    } else if (type == BigInteger.class) {
      return decimal(new Digits(WriteOptions.MAX_PRECISION, 0));
    } else if (type == byte[].class) {
      return column(
          BINARY, null, (value, out) -> out.addBinary(Binary.fromReusedByteArray((byte[]) value)));
    } else if (type == LocalDate.class) {
      return column(
          INT32, LogicalTypeAnnotation.dateType(), (value, out) -> out.addInteger(days(value)));
    } else if (type == LocalTime.class) {
      return column(
          INT64,
          LogicalTypeAnnotation.timeType(false, unit),
          (value, out) -> out.addLong(units(value, 0, ((LocalTime) value).toNanoOfDay())));
    } else if (type == Instant.class || type == LocalDateTime.class) {
      return column(
          INT64,
          LogicalTypeAnnotation.timestampType(type == Instant.class, unit),
          (value, out) -> out.addLong(timestamp(value)));
    }
    // Also for a UUID, whose own type Spark cannot read, and for times that have a zone to keep.
    return column(
        BINARY, LogicalTypeAnnotation.stringType(), (value, out) -> out.addBinary(text(value)));
  }

  private ValueWriter column(
      PrimitiveTypeName physical, @Nullable LogicalTypeAnnotation logical, Content content) {
    return new ValueWriter(Types.primitive(physical, repetition).as(logical).named(name), content);
  }

  private Binary text(Object value) {
    String text = Cells.format(value);
    try {
      // Encoding would turn half of a surrogate pair into a question mark. Measuring refuses it.
      int length = Utf8.encodedLength(text);
      return Binary.fromConstantByteArray(text.getBytes(UTF_8), 0, length);
    } catch (IllegalArgumentException e) {
      throw refusal(value, "it is not Unicode text: " + e.getMessage());
    }
  }

  private int days(Object date) {
    long days = ((LocalDate) date).toEpochDay();
    if (days != (int) days) {
      throw refusal(date, "it is out of range");
    }
    return (int) days;
  }

  private long timestamp(Object value) {
    Instant instant =
        value instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) value;
    return units(value, instant.getEpochSecond(), instant.getNano());
  }

  private long units(Object value, long seconds, long nanos) {
    long nanosPerUnit = options.nanoseconds() ? 1 : 1000;
    if (nanos % nanosPerUnit != 0) {
      throw refusal(
          value,
          "the column holds microseconds. Use truncatedTo(ChronoUnit.MICROS) on the value, or"
              + " nanoseconds() on the format");
    }
    try {
      return Math.addExact(
          Math.multiplyExact(seconds, NANOS_PER_SECOND / nanosPerUnit), nanos / nanosPerUnit);
    } catch (ArithmeticException e) {
      throw refusal(value, "it is out of range");
    }
  }

  private ValueWriter decimal(Digits digits) {
    var logical = LogicalTypeAnnotation.decimalType(digits.scale(), digits.precision());
    if (digits.precision() <= INT32_DIGITS) {
      return column(
          INT32, logical, (value, out) -> out.addInteger(unscaled(value, digits).intValue()));
    } else if (digits.precision() <= INT64_DIGITS) {
      return column(
          INT64, logical, (value, out) -> out.addLong(unscaled(value, digits).longValue()));
    }
    int length = BigInteger.TEN.pow(digits.precision()).toByteArray().length;
    return new ValueWriter(
        Types.primitive(FIXED_LEN_BYTE_ARRAY, repetition).length(length).as(logical).named(name),
        (value, out) -> {
          byte[] least = unscaled(value, digits).toByteArray();
          byte[] bytes = new byte[length];
          Arrays.fill(bytes, (byte) (least[0] >> 7));
          System.arraycopy(least, 0, bytes, length - least.length, least.length);
          out.addBinary(Binary.fromConstantByteArray(bytes));
        });
  }

  private BigInteger unscaled(Object value, Digits digits) {
    BigDecimal number = value instanceof BigInteger big ? new BigDecimal(big) : (BigDecimal) value;
    if (number.signum() == 0) {
      return BigInteger.ZERO;
    } else if (number.scale() > digits.scale()) {
      number = number.stripTrailingZeros();
    }
    if (number.scale() > digits.scale()
        || (long) number.precision() - number.scale() > digits.precision() - digits.scale()) {
      throw refusal(
          value,
          "it does not fit DECIMAL("
              + digits.precision()
              + ", "
              + digits.scale()
              + ")"
              + (value instanceof BigDecimal
                  ? ". Round it, or choose other digits with decimal(...) on the format"
                  : ""));
    }
    return number.setScale(digits.scale()).unscaledValue();
  }

  private DataflowException refusal(Object value, String reason) {
    return new DataflowException(
        "Cannot write " + value + " to the Parquet column " + path + ": " + reason);
  }
}
