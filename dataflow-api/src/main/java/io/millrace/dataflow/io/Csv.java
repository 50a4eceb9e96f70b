package io.millrace.dataflow.io;

import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.Substitutes;
import io.millrace.dataflow.internal.csv.CsvReader;
import io.millrace.dataflow.internal.csv.CsvWriter;
import io.millrace.dataflow.internal.csv.Dialect;
import io.millrace.dataflow.internal.files.FileReader;
import io.millrace.dataflow.internal.files.FileWriter;
import io.millrace.dataflow.internal.record.RecordShape;
import io.millrace.dataflow.internal.text.Cells;
import io.millrace.dataflow.internal.text.Spelling;
import io.millrace.dataflow.internal.text.Spelling.DecimalMark;
import io.millrace.dataflow.internal.text.ValueTypes;
import java.lang.reflect.RecordComponent;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Delimited text, one record a row. Each option returns a changed copy, and a format reads back
 * what it wrote.
 *
 * <p>Columns match components by the header of each file, whatever their case, spacing or order.
 * Other columns, title lines and empty rows are skipped. An empty field is null, and {@code ""} is
 * the empty string. A row may have 16 MB.
 */
public final class Csv<T> extends FileFormat<T> {
  private final Class<T> type;

  // Set only on a copy that no one has seen yet.
  private @Nullable Character separator;
  private boolean quotes = true;
  private boolean header = true;
  private @Nullable List<String> columns;
  private int skipLines;
  private Charset charset = StandardCharsets.UTF_8;
  private @Nullable String nullText;
  private boolean trimsSpaces;
  private boolean guardsFormulas = true;
  private Spelling spelling = Spelling.USUAL;

  private Csv(Class<T> type) {
    this.type = type;
  }

  /** Reads files separated by comma, semicolon, tab or pipe, and writes commas. */
  public static <T> Csv<T> of(Class<T> record) {
    for (RecordComponent component : RecordShape.of(record).components()) {
      if (!Cells.supports(ValueTypes.unwrapped(component))) {
        throw new DataflowException(
            "A CSV field cannot hold "
                + record.getSimpleName()
                + "."
                + component.getName()
                + ", which is a "
                + component.getGenericType().getTypeName()
                + "; "
                + Substitutes.advice(
                    ValueTypes.unwrapped(component), "JsonLines and Parquet take nested values"));
      }
    }
    return new Csv<>(record);
  }

  public static <T> Csv<T> tabSeparated(Class<T> record) {
    return of(record).separator('\t');
  }

  /** A tab, a space, or any other ASCII character that is no letter, digit, quote or line break. */
  public Csv<T> separator(char separator) {
    if (separator >= 0x80
        || Character.isLetterOrDigit(separator)
        || "\"\r\n_$".indexOf(separator) >= 0) {
      throw new DataflowException(
          "'" + separator + "' cannot separate fields: choose ASCII punctuation, a tab or a space");
    }
    Csv<T> copy = copy();
    copy.separator = separator;
    return copy;
  }

  /** The columns are the record's components, in their order. */
  public Csv<T> noHeader() {
    Csv<T> copy = copy();
    copy.header = false;
    return copy;
  }

  /**
   * Names all columns of a file without header, so that a record may take only some. To rename the
   * columns of a file that has one, add {@code skipLines(1)}.
   */
  public Csv<T> columns(String... names) {
    Csv<T> copy = noHeader();
    copy.columns = List.of(names);
    return copy;
  }

  /** A quote is a character like any other. Large files then need no pass to find their rows. */
  public Csv<T> noQuotes() {
    Csv<T> copy = copy();
    copy.quotes = false;
    return copy;
  }

  /** Ignores so many lines at the top of each file. A sink writes as many empty ones. */
  public Csv<T> skipLines(int count) {
    if (count < 0) {
      throw new DataflowException("Cannot skip " + count + " lines");
    }
    Csv<T> copy = copy();
    copy.skipLines = count;
    return copy;
  }

  /** UTF-8 by default. A file in any other character set is read by a single task. */
  public Csv<T> charset(Charset charset) {
    Csv<T> copy = copy();
    copy.charset = charset;
    return copy;
  }

  /** Text that stands for null where it is not quoted, such as {@code NULL} or {@code \N}. */
  public Csv<T> nullText(String text) {
    Csv<T> copy = copy();
    copy.nullText = text.isEmpty() ? null : text;
    return copy;
  }

  /** Drops the spaces around unquoted strings too, as is done anyway if the header has them. */
  public Csv<T> trimSpaces() {
    Csv<T> copy = copy();
    copy.trimsSpaces = true;
    return copy;
  }

  /**
   * Writes and reads strings exactly as they are. By default, one that a spreadsheet would run as a
   * formula is written after an apostrophe and a no-break space, which reading removes.
   */
  public Csv<T> verbatim() {
    Csv<T> copy = copy();
    copy.guardsFormulas = false;
    return copy;
  }

  /** Numbers are spelled as {@code 1.234,5}. */
  public Csv<T> decimalComma() {
    return spelled(spelling.withDecimalMark(DecimalMark.COMMA));
  }

  /** Numbers are spelled as {@code 1,234.5}, so that {@code 1,234} is beyond doubt too. */
  public Csv<T> decimalPoint() {
    return spelled(spelling.withDecimalMark(DecimalMark.POINT));
  }

  /**
   * How dates are spelled, as for {@link java.time.format.DateTimeFormatter}. A time may follow a
   * pattern that has none. A value that the pattern cannot hold is written as ISO 8601.
   */
  public Csv<T> datePattern(String pattern) {
    return spelled(spelling.withDatePattern(pattern));
  }

  /** The zone of times that have no offset, where a component needs one. */
  public Csv<T> zone(ZoneId zone) {
    return spelled(spelling.withZone(zone));
  }

  private Csv<T> spelled(Spelling changed) {
    Csv<T> copy = copy();
    copy.spelling = changed;
    return copy;
  }

  private Csv<T> copy() {
    Csv<T> copy = new Csv<>(type);
    copy.separator = separator;
    copy.quotes = quotes;
    copy.header = header;
    copy.columns = columns;
    copy.skipLines = skipLines;
    copy.charset = charset;
    copy.nullText = nullText;
    copy.trimsSpaces = trimsSpaces;
    copy.guardsFormulas = guardsFormulas;
    copy.spelling = spelling;
    return copy;
  }

  private Dialect dialect() {
    if (nullText != null && !fitsUnquoted(nullText)) {
      throw new DataflowException(
          "nullText(" + nullText + ") has a separator, a quote, a line break or outer spaces");
    }
    return new Dialect(
        separator,
        quotes,
        header,
        columns,
        skipLines,
        charset.name(),
        nullText,
        trimsSpaces,
        guardsFormulas,
        spelling);
  }

  private boolean fitsUnquoted(String text) {
    String special = "\"\r\n" + (separator == null ? ',' : separator);
    return text.equals(text.strip()) && text.chars().allMatch(c -> special.indexOf(c) < 0);
  }

  @Override
  String name() {
    return "CSV";
  }

  @Override
  FileReader<T> reader() {
    return new CsvReader<>(type, dialect());
  }

  @Override
  FileWriter<T> writer() {
    return new CsvWriter<>(type, dialect());
  }
}
