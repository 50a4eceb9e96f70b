package io.millrace.dataflow.internal.csv;

import com.google.common.base.Ascii;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.record.RecordShape;
import io.millrace.dataflow.internal.text.Cells;
import io.millrace.dataflow.internal.text.RecordColumns;
import io.millrace.dataflow.internal.text.ValueTypes;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Spells records as rows. It refuses one that would not read back as itself. */
final class RowEncoder<T> {
  private record Cell(int field, String name, boolean isText, Function<Object, String> formatter) {}

  private final Class<T> type;
  private final RecordShape<T> shape;
  private final Dialect dialect;
  private final char separator;
  private final boolean canMark;

  /** Null for a column that the record has no component for. */
  private final List<@Nullable Cell> cells = new ArrayList<>();

  private final StringBuilder row = new StringBuilder();
  private final String header;

  RowEncoder(Class<T> type, RecordColumns record, Heading heading, Dialect dialect) {
    this.type = type;
    this.dialect = dialect;
    shape = RecordShape.of(type);
    separator = Objects.requireNonNullElse(dialect.separator(), ',');
    canMark = Charset.forName(dialect.charset()).newEncoder().canEncode(TextMark.MARK);
    for (String name : heading.names()) {
      int field = record.fieldOf(name);
      if (field == RecordColumns.NONE) {
        cells.add(null);
      } else {
        Class<?> held = ValueTypes.unwrapped(record.component(field));
        Function<Object, String> formatter = Cells.formatter(held, dialect.spelling());
        cells.add(new Cell(field, name, TextMark.appliesTo(held), formatter));
      }
    }
    header = String.join(String.valueOf(separator), heading.names());
  }

  String header() {
    return header;
  }

  String encode(T value) {
    if (value == null) {
      throw refusal("a row is null");
    }
    String text = spell(value, false);
    if (isBlank(text)) {
      return nulls(value);
    }
    if (dialect.header() && cells.size() > 1 && text.equals(header)) {
      return spell(value, true);
    }
    if (text.length() > RowScanner.MAX_ROW_BYTES / 3
        && text.getBytes(StandardCharsets.UTF_8).length > RowScanner.MAX_ROW_BYTES) {
      throw refusal("a row has more than " + (RowScanner.MAX_ROW_BYTES >> 20) + " MB");
    }
    return text;
  }

  private String spell(T value, boolean quoteAll) {
    row.setLength(0);
    for (Cell cell : cells) {
      if (cell != null) {
        Object held = held(value, cell);
        if (held == null) {
          row.append(Objects.requireNonNullElse(dialect.nullText(), ""));
        } else {
          append(cell, cell.formatter().apply(held), quoteAll);
        }
      }
      row.append(separator);
    }
    return row.substring(0, row.length() - 1);
  }

  private @Nullable Object held(T value, Cell cell) {
    Object held = shape.get(value, cell.field());
    return held instanceof Optional<?> optional ? optional.orElse(null) : held;
  }

  private void append(Cell cell, String plain, boolean quote) {
    String text = cell.isText() && dialect.guardsFormulas() ? TextMark.add(plain) : plain;
    if (text.length() != plain.length() && !canMark) {
      throw refusal(cell, plain, "in " + dialect.charset() + " as text; set verbatim()");
    }
    boolean breaks = quote || breaksRow(text);
    if (!dialect.quotes()) {
      if (breaks
          || (text.isEmpty() && dialect.nullText() == null)
          || (dialect.trimsSpaces() && hasOuterSpace(text))) {
        String advice = text.isEmpty() ? " and apart from null; set nullText(...)" : "";
        throw refusal(cell, plain, "without quotes" + advice);
      }
      row.append(text);
    } else if (breaks || text.isEmpty() || hasOuterSpace(text) || text.indexOf('"') >= 0) {
      row.append('"').append(text.replace("\"", "\"\"")).append('"');
    } else {
      row.append(text);
    }
  }

  /** Whether the text means something else unless it is quoted. */
  private boolean breaksRow(String text) {
    return text.indexOf(separator) >= 0
        || text.indexOf('\n') >= 0
        || text.indexOf('\r') >= 0
        || text.equals(dialect.nullText())
        || (row.isEmpty() && text.startsWith("\ufeff"));
  }

  private static boolean hasOuterSpace(String text) {
    return !text.isEmpty()
        && (Character.isWhitespace(text.charAt(0))
            || Character.isWhitespace(text.charAt(text.length() - 1)));
  }

  private boolean isBlank(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c != separator && c != ' ' && c != '\t') {
        return false;
      }
    }
    return true;
  }

  /** Readers skip empty rows, so one of the nulls must show. Empty quotes are the neatest way. */
  private String nulls(T value) {
    int text = -1;
    int typed = -1;
    for (int column = cells.size() - 1; column >= 0; column--) {
      Cell cell = cells.get(column);
      if (cell == null) {
        continue;
      }
      if (held(value, cell) != null) {
        throw refusal("without quotes, a row of white space would be skipped as empty");
      } else if (cell.isText()) {
        text = column;
      } else {
        typed = column;
      }
    }
    StringBuilder nulls = new StringBuilder(String.valueOf(separator).repeat(cells.size() - 1));
    if (typed >= 0 && dialect.quotes()) {
      return nulls.insert(typed, "\"\"").toString();
    } else if (text >= 0 && dialect.guardsFormulas() && canMark) {
      return nulls.insert(text, TextMark.MARK).toString();
    }
    throw refusal("a row of nothing but nulls would be skipped as empty; set nullText(...)");
  }

  private DataflowException refusal(Cell cell, String text, String how) {
    return refusal(
        cell.name()
            + " is '"
            + Ascii.truncate(text, 200, "...")
            + "', which cannot be written "
            + how);
  }

  private DataflowException refusal(String reason) {
    return new DataflowException("Cannot write " + type.getSimpleName() + " as CSV: " + reason);
  }
}
