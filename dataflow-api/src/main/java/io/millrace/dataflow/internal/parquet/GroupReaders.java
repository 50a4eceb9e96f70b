package io.millrace.dataflow.internal.parquet;

import java.io.IOException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Readers of nested values. Each gets the columns that are read below its field, and the first of
 * those tells it where values are missing or repeat.
 */
final class GroupReaders {
  private GroupReaders() {}

  /** Gives null where the field is missing. */
  static ValueReader nullable(Field field, Column[] columns, ValueReader present) {
    return new ValueReader() {
      @Override
      @Nullable Object read() throws IOException {
        return skipsMissing(field, columns) ? null : present.read();
      }
    };
  }

  static ValueReader optional(ValueReader content) {
    return new ValueReader() {
      @Override
      Object read() throws IOException {
        return Optional.ofNullable(content.read());
      }
    };
  }

  static ValueReader sequence(
      Class<?> type, Field repeated, Column[] columns, ValueReader element) {
    return new ValueReader() {
      @Override
      Object read() throws IOException {
        List<@Nullable Object> elements = new ArrayList<>();
        if (!skipsMissing(repeated, columns)) {
          do {
            elements.add(element.read());
          } while (columns[0].repetition() == repeated.repetition());
        }
        if (!type.isArray()) {
          return type.isInstance(elements) ? elements : new LinkedHashSet<>(elements);
        }
        Object array = Array.newInstance(type.getComponentType(), elements.size());
        for (int i = 0; i < elements.size(); i++) {
          Array.set(array, i, elements.get(i));
        }
        return array;
      }
    };
  }

  /** Of equal keys the last counts, as the format says. */
  static ValueReader mapping(Field repeated, Column[] columns, ValueReader key, ValueReader value) {
    return new ValueReader() {
      @Override
      Object read() throws IOException {
        Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
        if (!skipsMissing(repeated, columns)) {
          do {
            entries.put(key.read(), value.read());
          } while (columns[0].repetition() == repeated.repetition());
        }
        return entries;
      }
    };
  }

  /** A missing field has one entry in each column below it. */
  private static boolean skipsMissing(Field field, Column[] columns) {
    if (columns[0].has(field)) {
      return false;
    }
    for (Column column : columns) {
      column.next();
    }
    return true;
  }
}
