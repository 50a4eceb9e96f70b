package io.millrace.dataflow.internal.text;

import io.millrace.dataflow.io.BadRow;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Why a row does not parse. It has no stack trace, as a file may hold millions. */
public final class BadValue extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int MAX_SHOWN = 10_000;

  private final @Nullable String column;
  private final @Nullable String value;

  /** The row as a whole is at fault. */
  public BadValue(String reason) {
    this(null, null, reason);
  }

  public BadValue(@Nullable String column, @Nullable String value, @Nullable String reason) {
    super(reason, null, false, false);
    this.column = column;
    this.value = value;
  }

  /** For what a record's constructor threw. */
  public static BadValue refusedBy(Class<?> record, RuntimeException thrown) {
    return new BadValue("the constructor of " + record.getSimpleName() + " threw " + thrown);
  }

  /** The column and the reason. */
  public String describe() {
    return column + ": " + getMessage();
  }

  /** The same fault, seen from the record, list or map that holds the value under this name. */
  public BadValue within(String name) {
    String path = column == null ? name : name + (column.startsWith("[") ? "" : ".") + column;
    return new BadValue(path, value, getMessage());
  }

  /** Describes the row, which is these UTF-8 bytes. */
  public BadRow inRow(String file, String place, byte[] bytes, int start, int end) {
    String row = new String(bytes, start, Math.min(end - start, MAX_SHOWN), StandardCharsets.UTF_8);
    String shown =
        value == null || value.length() <= MAX_SHOWN ? value : value.substring(0, MAX_SHOWN);
    return new BadRow(file, place, column, shown, String.valueOf(getMessage()), row);
  }
}
