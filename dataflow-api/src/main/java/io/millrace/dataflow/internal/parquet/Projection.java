package io.millrace.dataflow.internal.parquet;

import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.files.InputFile;
import io.millrace.dataflow.internal.parquet.ValueType.Mapping;
import io.millrace.dataflow.internal.parquet.ValueType.Maybe;
import io.millrace.dataflow.internal.parquet.ValueType.Scalar;
import io.millrace.dataflow.internal.parquet.ValueType.Sequence;
import io.millrace.dataflow.internal.parquet.ValueType.Struct;
import io.millrace.dataflow.internal.text.Cells;
import io.millrace.dataflow.internal.text.ColumnNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FSDataInputStream;
import org.jspecify.annotations.Nullable;

/** Matches a record with one file's schema: which columns to read, and how they make records. */
final class Projection {
  private final InputFile file;
  private final FSDataInputStream in;
  private final PageCompression compression = new PageCompression();
  private final List<Column> columns = new ArrayList<>();
  private final RecordReader rows;

  /** Throws a {@code DataflowException} if no row of the file could be such a record. */
  Projection(Struct type, Field schema, InputFile file, FSDataInputStream in) {
    this.file = file;
    this.in = in;
    rows = struct(type, schema, type.raw().getSimpleName(), file.partitionValues());
  }

  List<Column> columns() {
    return columns;
  }

  RecordReader rows() {
    return rows;
  }

  private RecordReader struct(
      Struct type, Field group, String path, Map<String, @Nullable String> folders) {
    List<String> names = names(group);
    List<String> keys = new ArrayList<>(folders.keySet());
    if (type.names().stream().allMatch(name -> find(name, names) < 0 && find(name, keys) < 0)) {
      throw refusal(
          "no component of " + path + " " + type.names() + " matches one of the columns " + names);
    }
    ValueReader[] components = new ValueReader[type.names().size()];
    for (int i = 0; i < components.length; i++) {
      String name = type.names().get(i);
      String inner = path + "." + name;
      ValueType component = type.components().get(i);
      int column = find(name, names);
      int key = column < 0 ? find(name, keys) : -1;
      if (column >= 0) {
        Field field = group.children().get(column);
        components[i] = reader(component, field, field.isRepeated(), inner);
      } else if (key >= 0 || !component.raw().isPrimitive()) {
        String folder = key < 0 ? name : keys.get(key);
        components[i] = constant(component, folder, folders.get(folder), inner);
      } else {
        throw refusal(
            "none of the columns "
                + names
                + " matches "
                + inner
                + ", and "
                + component.raw()
                + " cannot be null");
      }
    }
    return new RecordReader(type.raw(), components);
  }

  private static List<String> names(Field group) {
    List<String> names = new ArrayList<>();
    for (Field child : group.children()) {
      names.add(child.name());
    }
    return names;
  }

  /** The very name wins over those that differ in case or spacing. Returns -1 for none. */
  private int find(String component, List<String> names) {
    int found = names.indexOf(component);
    if (found >= 0 && found == names.lastIndexOf(component)) {
      return found;
    }
    String wanted = ColumnNames.normalize(component);
    found = -1;
    for (int i = 0; i < names.size(); i++) {
      if (ColumnNames.normalize(names.get(i)).equals(wanted)) {
        if (found >= 0) {
          throw refusal(
              "both '" + names.get(found) + "' and '" + names.get(i) + "' match " + component);
        }
        found = i;
      }
    }
    return found;
  }

  /** The field is {@code bareList} if it repeats, and no enclosing list has accounted for that. */
  private ValueReader reader(ValueType type, Field field, boolean bareList, String path) {
    if (type instanceof Maybe maybe) {
      return GroupReaders.optional(reader(maybe.content(), field, bareList, path));
    }
    int first = columns.size();
    ValueReader present;
    if (bareList) {
      if (!(type instanceof Sequence sequence)) {
        throw mismatch(field, "lists", type, path);
      }
      ValueReader element = reader(sequence.element(), field, false, path);
      return GroupReaders.sequence(type.raw(), field, since(first), element);
    } else if (field.isColumn()) {
      return scalar(type, field, path);
    } else if (type instanceof Sequence sequence && (field.isList() || field.isMap())) {
      Field repeated = field.children().get(0);
      ValueReader element = reader(sequence.element(), field.listElement(), false, path);
      present = GroupReaders.sequence(type.raw(), repeated, since(first), element);
    } else if (type instanceof Mapping mapping
        && field.isMap()
        && field.children().get(0).children().size() == 2) {
      Field entry = field.children().get(0);
      Field keys = entry.children().get(0);
      Field values = entry.children().get(1);
      ValueReader key = reader(mapping.key(), keys, keys.isRepeated(), path);
      ValueReader value = reader(mapping.value(), values, values.isRepeated(), path);
      present = GroupReaders.mapping(entry, since(first), key, value);
    } else if (type instanceof Struct struct && !field.isList() && !field.isMap()) {
      present = struct(struct, field, path, Map.of());
    } else {
      throw mismatch(
          field, field.isList() ? "lists" : field.isMap() ? "maps" : "structs", type, path);
    }
    return GroupReaders.nullable(field, since(first), present);
  }

  private ValueReader scalar(ValueType type, Field field, String path) {
    Column column = new Column(file, field, new ChunkPages(in, compression));
    Conversions conversions = new Conversions(field.element(), column.values());
    boolean matches = type instanceof Scalar || conversions.kind() == ColumnType.Kind.NULL;
    var toType = matches ? conversions.to(type.raw()) : null;
    if (toType == null) {
      throw mismatch(field, conversions.kind().plural, type, path);
    }
    columns.add(column);
    return new ScalarReader(column, type.raw(), conversions, toType);
  }

  /** The value of a folder's name, or null. */
  private ValueReader constant(ValueType type, String key, @Nullable String text, String path) {
    if (type instanceof Maybe maybe) {
      return GroupReaders.optional(constant(maybe.content(), key, text, path));
    } else if (text != null && !(type instanceof Scalar)) {
      throw refusal("the folder " + key + "=" + text + " cannot fill " + path);
    }
    return new ValueReader() {
      private @Nullable Object value;

      @Override
      @Nullable Object read() {
        if (type instanceof Scalar && (value instanceof byte[] || value == null)) {
          try {
            value =
                text == null && !type.raw().isPrimitive() ? null : Cells.parse(text, type.raw());
          } catch (IllegalArgumentException e) {
            throw new Misfit(key, text, String.valueOf(e.getMessage()));
          }
        }
        return value;
      }
    };
  }

  private Column[] since(int first) {
    return columns.subList(first, columns.size()).toArray(new Column[0]);
  }

  private DataflowException mismatch(Field field, String held, ValueType type, String path) {
    return refusal(
        "column "
            + field.path()
            + " holds "
            + held
            + ", which cannot be read as the "
            + type.raw().getSimpleName()
            + " of "
            + path);
  }

  private DataflowException refusal(String reason) {
    return new DataflowException(file.name() + ": " + reason);
  }
}
