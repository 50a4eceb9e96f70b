package io.millrace.dataflow.internal.parquet;

import io.millrace.dataflow.internal.parquet.ColumnType.Kind;
import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column. A primitive that the column holds as it is gets no box, and any other value of
 * a dictionary is converted once.
 */
final class ScalarReader extends ValueReader {
  private final Column column;
  private final PageValues values;
  private final Class<?> type;
  private final Conversions conversions;
  private final Function<Object, @Nullable Object> toType;
  private final Kind kind;
  private final boolean isText;

  /** The bits that a whole number of the type has less than a long. */
  private final int spareBits;

  ScalarReader(
      Column column,
      Class<?> type,
      Conversions conversions,
      Function<Object, @Nullable Object> toType) {
    this.column = column;
    this.values = column.values();
    this.type = type;
    this.conversions = conversions;
    this.toType = toType;
    kind = conversions.kind();
    isText = type == String.class && (kind == Kind.TEXT || kind == Kind.BYTES);
    spareBits = type == long.class ? 0 : type == int.class ? 32 : type == short.class ? 48 : 56;
  }

  @Override
  @Nullable Object read() {
    Object value = null;
    if (column.hasValue()) {
      value = values.remembered();
      if (value == null) {
        value = convert();
      }
    }
    column.next();
    if (value == null && type.isPrimitive()) {
      throw new Misfit(
          column.field().path(), null, "null does not fit " + type + "; declare a boxed type");
    }
    return value;
  }

  private @Nullable Object convert() {
    Object value;
    try {
      if (type == byte[].class) {
        return toType.apply(conversions.plain(true));
      }
      value = isText ? conversions.text() : toType.apply(conversions.plain(false));
    } catch (ArithmeticException | NumberFormatException e) {
      throw misfit("does not fit " + type.getSimpleName());
    } catch (RuntimeException e) {
      throw misfit(String.valueOf(e.getMessage()));
    }
    values.remember(value);
    return value;
  }

  private Misfit misfit(String reason) {
    return new Misfit(column.field().path(), conversions.show(), reason);
  }

  @Override
  boolean readBoolean() throws IOException {
    return holds(Kind.BOOLEAN) ? take() != 0 : super.readBoolean();
  }

  @Override
  long readLong() throws IOException {
    long number = values.number();
    boolean fits = (number << spareBits) >> spareBits == number;
    return fits && holds(Kind.INTEGER) ? take() : super.readLong();
  }

  @Override
  float readFloat() throws IOException {
    return holds(Kind.FLOAT) ? Float.intBitsToFloat((int) take()) : super.readFloat();
  }

  @Override
  double readDouble() throws IOException {
    if (holds(Kind.DOUBLE)) {
      return Double.longBitsToDouble(take());
    }
    return holds(Kind.FLOAT) ? readFloat() : super.readDouble();
  }

  private boolean holds(Kind wanted) {
    return kind == wanted && column.hasValue();
  }

  private long take() {
    long number = values.number();
    column.next();
    return number;
  }
}
