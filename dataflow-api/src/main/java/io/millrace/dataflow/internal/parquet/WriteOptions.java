package io.millrace.dataflow.internal.parquet;

import java.io.Serializable;
import java.util.Map;

/**
 * The choices that a Java type leaves open.
 *
 * @param decimals by the path of a component, such as {@code price} or {@code items.price}
 */
public record WriteOptions(Digits usualDecimal, Map<String, Digits> decimals, boolean nanoseconds)
    implements Serializable {
  /** The most that Spark, Hive and DuckDB hold. */
  static final int MAX_PRECISION = 38;

  /** Decimals are as Spark writes a {@code BigDecimal}. */
  public static final WriteOptions USUAL =
      new WriteOptions(new Digits(MAX_PRECISION, 18), Map.of(), false);

  /** The digits of a decimal column: in all, and after the point. */
  public record Digits(int precision, int scale) implements Serializable {
    public Digits {
      if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
        throw new IllegalArgumentException(
            "A decimal needs a precision from 1 to "
                + MAX_PRECISION
                + " and a scale from 0 to that, not "
                + precision
                + " and "
                + scale);
      }
    }
  }
}
