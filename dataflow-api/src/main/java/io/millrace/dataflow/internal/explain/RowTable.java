package io.millrace.dataflow.internal.explain;

import com.google.common.base.CharMatcher;
import io.millrace.dataflow.Pair;
import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.record.RecordShape;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lays out elements as a table, with a column for each component of a record. */
public final class RowTable {
  private static final int MAX_WIDTH = 60;

  private RowTable() {}

  public static String of(List<?> elements) {
    List<Map<String, String>> rows = new ArrayList<>();
    Map<String, String> header = new LinkedHashMap<>();
    Map<String, Integer> widths = new LinkedHashMap<>();
    for (Object element : elements) {
      Map<String, String> row = new LinkedHashMap<>();
      addCells(row, "", element, true);
      rows.add(row);
      row.forEach(
          (column, cell) -> {
            header.put(column, column);
            widths.merge(column, Math.max(column.length(), cell.length()), Math::max);
          });
    }
    if (rows.isEmpty()) {
      return "(no rows)\n";
    }
    rows.add(0, header);
    StringBuilder table = new StringBuilder();
    for (Map<String, String> row : rows) {
      StringBuilder line = new StringBuilder();
      widths.forEach(
          (column, width) -> {
            String cell = row.getOrDefault(column, "");
            line.append(cell).append(" ".repeat(width - cell.length() + 2));
          });
      table.append(line.toString().stripTrailing()).append('\n');
    }
    return table.toString();
  }

  private static void addCells(
      Map<String, String> row, String name, @Nullable Object value, boolean opens) {
    if (!opens || !(value instanceof Record)) {
      row.put(name.isEmpty() ? "value" : name, cell(value));
      return;
    }
    RecordShape<Object> shape = Erased.cast(RecordShape.of(value.getClass()));
    for (int i = 0; i < shape.components().size(); i++) {
      String component = shape.components().get(i).getName();
      String column = name.isEmpty() ? component : name + "." + component;
      addCells(row, column, shape.get(value, i), value instanceof Pair);
    }
  }

  /** Control characters could move a terminal's cursor, or break the row. */
  private static String cell(@Nullable Object value) {
    String wrapped =
        Arrays.deepToString(
            new Object[] {value instanceof BigDecimal number ? number.toPlainString() : value});
    String text =
        CharMatcher.javaIsoControl().replaceFrom(wrapped.substring(1, wrapped.length() - 1), ' ');
    return text.length() <= MAX_WIDTH ? text : text.substring(0, MAX_WIDTH - 3) + "...";
  }
}
