package io.millrace.dataflow.internal.csv;

import com.google.common.primitives.Ints;
import io.millrace.dataflow.internal.files.InputFile;
import io.millrace.dataflow.internal.record.FieldSource;
import io.millrace.dataflow.internal.record.RecordShape;
import io.millrace.dataflow.internal.text.BadValue;
import io.millrace.dataflow.internal.text.BoxedFields;
import io.millrace.dataflow.internal.text.RecordColumns;
import io.millrace.dataflow.internal.text.Spelling;
import io.millrace.dataflow.internal.text.Spelling.DecimalMark;
import io.millrace.dataflow.internal.text.ValueTypes;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes records of the rows of one file. */
final class RowDecoder<T> implements FieldSource {
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};

  private final Class<T> type;
  private final RecordShape<T> shape;
  private final RecordColumns record;
  private final RowScanner row;
  private final Layout layout;

  /** Null for a component whose value is in {@link #folders}. */
  private final @Nullable Column[] columns;

  private final BoxedFields folders;
  private final boolean[] optional;

  /** Whether any text at all is a row, so that a header or empty quotes could be meant as one. */
  private final boolean onlyText;

  RowDecoder(
      Class<T> type,
      RecordColumns record,
      Dialect dialect,
      InputFile file,
      Layout layout,
      RowScanner row) {
    this.type = type;
    this.record = record;
    this.layout = layout;
    this.row = row;
    shape = RecordShape.of(type);
    columns = new Column[record.size()];
    folders = new BoxedFields(record.size());
    optional = new boolean[record.size()];
    Spelling spelling = spelling(dialect, layout);
    Map<Integer, @Nullable String> folderTexts = record.folderTexts(file);
    boolean typed = false;
    for (int field = 0; field < columns.length; field++) {
      int index = layout.columnOf()[field];
      optional[field] = record.component(field).getType() == Optional.class;
      if (index == Layout.IN_FOLDER) {
        folders.set(field, record.folderValue(file, field, folderTexts.get(field)));
      } else {
        columns[field] =
            new Column(row, index, record.component(field), dialect, spelling, layout.padded());
        typed |= !TextMark.appliesTo(ValueTypes.unwrapped(record.component(field)));
      }
    }
    onlyText = !typed;
  }

  /** Spreadsheets save with semicolons in the very countries that write 1.234 for a thousand. */
  private static Spelling spelling(Dialect dialect, Layout layout) {
    Spelling given = dialect.spelling();
    boolean doubtful = layout.separatorFound() && layout.separator() == ';';
    return doubtful && given.decimalMark() == DecimalMark.LIKELY_POINT
        ? given.withDecimalMark(DecimalMark.UNKNOWN)
        : given;
  }

  /** The scanner's current row, or null if that holds no data. Throws {@link BadValue}. */
  @Nullable T decode() throws IOException {
    if (row.isBlankFrom(0)) {
      return null;
    }
    int malformed = row.malformedField();
    if (malformed >= 0) {
      throw new BadValue(
          nameOf(malformed),
          row.raw(malformed),
          "text follows the closing quote; a quote inside quotes must be doubled,"
              + " and a file that quotes nothing needs noQuotes()");
    }
    if (!layout.width().admits(row)) {
      throw new BadValue(
          "expected "
              + layout.width().named()
              + " fields separated by '"
              + (layout.separator() == '\t' ? "\\t" : Character.toString(layout.separator()))
              + "' but found "
              + row.fields());
    }
    if (row.fields() > 1) {
      boolean repeatsHeader = repeatsHeader();
      if (!onlyText && (repeatsHeader || isEmptyQuotes())) {
        return null;
      } else if (repeatsHeader) {
        throw new BadValue("the row repeats the header, as when files have been joined");
      }
    }
    try {
      return shape.make(this);
    } catch (BadValue e) {
      throw e;
    } catch (RuntimeException e) {
      throw BadValue.refusedBy(type, e);
    }
  }

  /** The component that a column fills, or else the column's number. */
  private String nameOf(int column) {
    int field = Ints.indexOf(layout.columnOf(), column);
    return field >= 0 ? record.name(field) : Integer.toString(column + 1);
  }

  private boolean repeatsHeader() {
    byte[] header = layout.header();
    int start = row.start(0);
    if (row.bytes()[start] == BYTE_ORDER_MARK[0]
        && Arrays.equals(row.bytes(), start, start + 3, BYTE_ORDER_MARK, 0, 3)) {
      start += 3;
    }
    return row.rowEnd() - start == header.length
        && Arrays.equals(row.bytes(), start, row.rowEnd(), header, 0, header.length);
  }

  /** An empty row, from a program that quotes everything. */
  private boolean isEmptyQuotes() {
    for (int column = 0; column < row.fields(); column++) {
      if (row.end(column) - row.start(column) != 2 || !row.isQuoted(column)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean getBoolean(int field) {
    Column column = columns[field];
    return column != null ? column.asBoolean() : folders.getBoolean(field);
  }

  @Override
  public int getInt(int field) {
    Column column = columns[field];
    return column != null ? column.asInt() : folders.getInt(field);
  }

  @Override
  public long getLong(int field) {
    Column column = columns[field];
    return column != null ? column.asLong() : folders.getLong(field);
  }

  @Override
  public float getFloat(int field) {
    Column column = columns[field];
    return column != null ? column.asFloat() : folders.getFloat(field);
  }

  @Override
  public double getDouble(int field) {
    Column column = columns[field];
    return column != null ? column.asDouble() : folders.getDouble(field);
  }

  @Override
  public @Nullable Object getObject(int field) {
    Column column = columns[field];
    Object value = column != null ? column.asObject() : folders.getObject(field);
    return optional[field] ? Optional.ofNullable(value) : value;
  }
}
