package io.millrace.dataflow.internal.csv;

import com.google.common.base.Utf8;
import io.millrace.dataflow.internal.text.BadValue;
import io.millrace.dataflow.internal.text.Cells;
import io.millrace.dataflow.internal.text.Spelling;
import io.millrace.dataflow.internal.text.Spelling.DecimalMark;
import io.millrace.dataflow.internal.text.ValueTypes;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads one component from the scanner's current row: from the bytes if it is spelled plainly, and
 * otherwise through {@link Cells}. Throws {@link BadValue}.
 */
final class Column {
  private enum Shortcut {
    LONG,
    INTEGER,
    DOUBLE,
    DECIMAL,
    DATE,
    DATE_TIME,
    INSTANT,
    NONE
  }

  private final RowScanner row;
  private final int index;
  private final String name;
  private final Class<?> type;
  private final Dialect dialect;
  private final boolean padded;
  private final Cells.Parser parser;
  private final PlainValues plain;
  private final RecentValues recent = new RecentValues();

  /** False if the text that stands for null could pass for a plain value. */
  private final boolean takesShortcuts;

  private final Shortcut shortcut;
  private int start;
  private int end;

  Column(
      RowScanner row,
      int index,
      RecordComponent component,
      Dialect dialect,
      Spelling spelling,
      boolean padded) {
    this.row = row;
    this.index = index;
    this.dialect = dialect;
    this.padded = padded;
    name = component.getName();
    type = ValueTypes.unwrapped(component);
    parser = Cells.parser(type, spelling);
    DecimalMark mark = spelling.decimalMark();
    plain = new PlainValues(mark == DecimalMark.COMMA ? ',' : '.', mark != DecimalMark.UNKNOWN);
    String nullText = dialect.nullText();
    takesShortcuts =
        nullText == null
            || (nullText.length() > 1 && nullText.chars().noneMatch(Character::isDigit));
    shortcut = takesShortcuts ? shortcut(type, spelling) : Shortcut.NONE;
  }

  private static Shortcut shortcut(Class<?> type, Spelling spelling) {
    if (type == Long.class) {
      return Shortcut.LONG;
    } else if (type == Integer.class) {
      return Shortcut.INTEGER;
    } else if (type == Double.class) {
      return Shortcut.DOUBLE;
    } else if (type == BigDecimal.class) {
      return Shortcut.DECIMAL;
    } else if (spelling.datePattern() != null) {
      return Shortcut.NONE;
    } else if (type == LocalDate.class) {
      return Shortcut.DATE;
    } else if (type == LocalDateTime.class) {
      return Shortcut.DATE_TIME;
    }
    return type == Instant.class ? Shortcut.INSTANT : Shortcut.NONE;
  }

  /** Finds the field inside its quotes. With spaces around them, no plain value will be found. */
  private byte[] select() {
    byte[] bytes = row.bytes();
    start = row.start(index);
    end = row.end(index);
    if (bytes[start] == '"' && dialect.quotes()) {
      start++;
      end--;
    }
    return bytes;
  }

  long asLong() {
    long value = PlainValues.whole(select(), start, end);
    return value != PlainValues.DECLINED && takesShortcuts ? value : (Long) required();
  }

  /** For a byte, short, char or int. */
  int asInt() {
    byte[] bytes = select();
    if (type == char.class) {
      boolean single = end - start == 1 && bytes[start] > '"' && takesShortcuts;
      return single ? bytes[start] : (Character) required();
    }
    long value = PlainValues.whole(bytes, start, end);
    long narrowed =
        type == int.class ? (int) value : type == short.class ? (short) value : (byte) value;
    return narrowed == value && takesShortcuts ? (int) value : ((Number) required()).intValue();
  }

  double asDouble() {
    double value = plain.asDouble(select(), start, end);
    return !Double.isNaN(value) && takesShortcuts ? value : (Double) required();
  }

  float asFloat() {
    float value = plain.asFloat(select(), start, end);
    return !Float.isNaN(value) && takesShortcuts ? value : (Float) required();
  }

  boolean asBoolean() {
    return (Boolean) required();
  }

  @Nullable Object asObject() {
    Object value = shortcut == Shortcut.NONE ? null : byShortcut(select());
    return value != null ? value : recentOrParsed();
  }

  private @Nullable Object byShortcut(byte[] bytes) {
    switch (shortcut) {
      case DECIMAL -> {
        return plain.decimal(bytes, start, end);
      }
      case DATE -> {
        return PlainValues.date(bytes, start, end);
      }
      case LONG -> {
        long value = PlainValues.whole(bytes, start, end);
        return value == PlainValues.DECLINED ? null : value;
      }
      case INTEGER -> {
        long value = PlainValues.whole(bytes, start, end);
        return value == (int) value ? (int) value : null;
      }
      case DOUBLE -> {
        double value = plain.asDouble(bytes, start, end);
        return Double.isNaN(value) ? null : value;
      }
      case DATE_TIME -> {
        return PlainValues.dateTime(bytes, start, end);
      }
      default -> {
        boolean utc = end > start && bytes[end - 1] == 'Z';
        LocalDateTime time = utc ? PlainValues.dateTime(bytes, start, end - 1) : null;
        return time == null ? null : time.toInstant(ZoneOffset.UTC);
      }
    }
  }

  /** The parser of a primitive type refuses to return null. */
  private Object required() {
    return Objects.requireNonNull(recentOrParsed());
  }

  private @Nullable Object recentOrParsed() {
    Object value = recent.find(row.bytes(), row.start(index), row.end(index));
    if (value == null) {
      value = parse();
      if (type != byte[].class) {
        recent.remember(value);
      }
    }
    return value;
  }

  private @Nullable Object parse() {
    String text = row.text(index);
    int first = row.start(index);
    if (text.indexOf('\ufffd') >= 0
        && !Utf8.isWellFormed(row.bytes(), first, row.end(index) - first)) {
      throw new BadValue(
          name,
          text,
          "its bytes are not valid " + dialect.charset() + "; set the file's charset(...)");
    }
    String meant = row.isQuoted(index) ? text : unquoted(text);
    if (meant != null && dialect.guardsFormulas() && TextMark.appliesTo(type)) {
      meant = TextMark.remove(meant);
    }
    try {
      return type == String.class ? meant : parser.parse(meant);
    } catch (IllegalArgumentException e) {
      throw new BadValue(name, text, e.getMessage());
    }
  }

  private @Nullable String unquoted(String field) {
    String text = padded ? field.strip() : field;
    String nullText = dialect.nullText();
    if (text.isEmpty()) {
      // Without quotes, an empty string has a spelling only if null has another.
      return dialect.quotes() || nullText == null ? null : text;
    }
    return nullText != null && nullText.equals(type == String.class ? text : text.strip())
        ? null
        : text;
  }
}
