package io.millrace.peers.flink;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.millrace.peers.queries.TpchQuery;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.io.DelimitedInputFormat;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.types.Row;

/**
 * Reads those columns of a {@code .tbl} file that a query names. Flink's own CSV format does not
 * split a file, and would leave the largest table to one core.
 */
final class TblFormat extends DelimitedInputFormat<Row> {
  private static final long serialVersionUID = 1;

  private enum Type {
    INT(Types.INT),
    DOUBLE(Types.DOUBLE),
    STRING(Types.STRING);

    @SuppressWarnings("ImmutableEnumChecker") // Flink's basic types never change.
    final TypeInformation<?> information;

    Type(TypeInformation<?> information) {
      this.information = information;
    }

    Object parse(String text) {
      return switch (this) {
        case INT -> Integer.valueOf(text);
        case DOUBLE -> Double.valueOf(text);
        case STRING -> text;
      };
    }
  }

  private record Column(int position, String name, Type type) implements Serializable {}

  private final List<Column> columns = new ArrayList<>();

  TblFormat(Path directory, TpchQuery.Table table, TpchQuery query) {
    setFilePath(directory.resolve(table.name() + ".tbl").toString());
    String[] words = table.columnsWithTextDates().split("[,\\s]+", -1);
    for (int i = 0; i < words.length; i += 2) {
      if (query.sql().contains(words[i])) {
        columns.add(new Column(i / 2, words[i], Type.valueOf(words[i + 1])));
      }
    }
  }

  TypeInformation<Row> rowType() {
    return Types.ROW_NAMED(
        columns.stream().map(Column::name).toArray(String[]::new),
        columns.stream()
            .map(column -> column.type().information)
            .toArray(TypeInformation<?>[]::new));
  }

  @Override
  public Row readRecord(Row reused, byte[] bytes, int offset, int length) {
    Row row = new Row(columns.size());
    int start = offset;
    for (int position = 0, field = 0; field < columns.size(); position++) {
      int end = start;
      while (bytes[end] != '|') {
        end++;
      }
      Column column = columns.get(field);
      if (column.position() == position) {
        row.setField(
            field++, column.type().parse(new String(bytes, start, end - start, ISO_8859_1)));
      }
      start = end + 1;
    }
    return row;
  }
}
