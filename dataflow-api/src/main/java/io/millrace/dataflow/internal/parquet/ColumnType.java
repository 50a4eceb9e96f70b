package io.millrace.dataflow.internal.parquet;

import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;

/**
 * What a column's values mean, from its logical type or, in older files, its converted type.
 *
 * @param scale the digits after the point: of a decimal, or of a time's seconds
 */
record ColumnType(Kind kind, int scale) {
  enum Kind {
    BOOLEAN("booleans"),
    INTEGER("whole numbers"),
    UNSIGNED("unsigned numbers"),
    FLOAT16("floating-point numbers"),
    FLOAT("floating-point numbers"),
    DOUBLE("floating-point numbers"),
    DECIMAL("decimals"),
    TEXT("text"),
    BYTES("bytes"),
    UUID("UUIDs"),
    DATE("dates"),
    TIME("times of day"),
    TIMESTAMP("timestamps"),
    INT96("timestamps"),
    NULL("only nulls");

    final String plural;

    Kind(String plural) {
      this.plural = plural;
    }
  }

  private ColumnType(Kind kind) {
    this(kind, 0);
  }

  static ColumnType of(SchemaElement column) {
    LogicalType logical = column.logicalType;
    if (logical == null || !logical.isSet()) {
      return converted(column);
    }
    return switch (logical.getSetField()) {
      case STRING, ENUM, JSON -> new ColumnType(Kind.TEXT);
      case DECIMAL -> new ColumnType(Kind.DECIMAL, logical.getDECIMAL().scale);
      case DATE -> new ColumnType(Kind.DATE);
      case TIME -> new ColumnType(Kind.TIME, digits(logical.getTIME().unit));
      case TIMESTAMP -> new ColumnType(Kind.TIMESTAMP, digits(logical.getTIMESTAMP().unit));
      case INTEGER -> new ColumnType(logical.getINTEGER().isSigned ? Kind.INTEGER : Kind.UNSIGNED);
      case UUID -> new ColumnType(Kind.UUID);
      case FLOAT16 -> new ColumnType(Kind.FLOAT16);
      case UNKNOWN -> new ColumnType(Kind.NULL);
      default -> converted(column);
    };
  }

  private static ColumnType converted(SchemaElement column) {
    if (column.converted_type == null) {
      return physical(column.type);
    }
    return switch (column.converted_type) {
      case UTF8, ENUM, JSON -> new ColumnType(Kind.TEXT);
      case DECIMAL -> new ColumnType(Kind.DECIMAL, column.scale);
      case DATE -> new ColumnType(Kind.DATE);
      case TIME_MILLIS -> new ColumnType(Kind.TIME, 3);
      case TIME_MICROS -> new ColumnType(Kind.TIME, 6);
      case TIMESTAMP_MILLIS -> new ColumnType(Kind.TIMESTAMP, 3);
      case TIMESTAMP_MICROS -> new ColumnType(Kind.TIMESTAMP, 6);
      case UINT_8, UINT_16, UINT_32, UINT_64 -> new ColumnType(Kind.UNSIGNED);
      default -> physical(column.type);
    };
  }

  private static ColumnType physical(Type type) {
    return new ColumnType(
        switch (type) {
          case BOOLEAN -> Kind.BOOLEAN;
          case INT32, INT64 -> Kind.INTEGER;
          case INT96 -> Kind.INT96;
          case FLOAT -> Kind.FLOAT;
          case DOUBLE -> Kind.DOUBLE;
          case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> Kind.BYTES;
        });
  }

  private static int digits(TimeUnit unit) {
    return switch (unit.getSetField()) {
      case MILLIS -> 3;
      case MICROS -> 6;
      case NANOS -> 9;
    };
  }
}
