package io.millrace.dataflow.internal.parquet;

import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.parquet.ValueType.Mapping;
import io.millrace.dataflow.internal.parquet.ValueType.Maybe;
import io.millrace.dataflow.internal.parquet.ValueType.Sequence;
import io.millrace.dataflow.internal.parquet.ValueType.Struct;
import io.millrace.dataflow.internal.record.RecordShape;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Lays out records, lists and maps as the format's standard groups. */
final class GroupWriters {
  private final WriteOptions options;
  private final Set<String> decimalPaths = new TreeSet<>();

  private GroupWriters(WriteOptions options) {
    this.options = options;
  }

  /** The writer of whole rows, whose field is a {@link MessageType}. */
  static ValueWriter ofRows(Class<?> type, Set<String> omitted, WriteOptions options) {
    GroupWriters writers = new GroupWriters(options);
    List<Type> fields = new ArrayList<>();
    var components = writers.components(ValueType.ofRecord(type), "", omitted, fields);
    if (fields.isEmpty()) {
      throw new DataflowException(
          "A Parquet file needs a column, but the folders take all of " + type.getSimpleName());
    }
    for (String path : options.decimals().keySet()) {
      if (!writers.decimalPaths.contains(path)) {
        throw new DataflowException(
            path + " is not among the BigDecimal columns, which are " + writers.decimalPaths);
      }
    }
    return new ValueWriter(
        new MessageType(type.getSimpleName(), fields),
        (row, out) -> {
          out.startMessage();
          components.write(row, out);
          out.endMessage();
        });
  }

  /** Adds a field for each component that is written. */
  private ValueWriter.Content components(
      Struct type, String prefix, Set<String> omitted, List<Type> fields) {
    RecordShape<Object> shape = Erased.cast(RecordShape.of(type.raw()));
    @Nullable ValueWriter[] writers = new ValueWriter[type.names().size()];
    for (int i = 0; i < writers.length; i++) {
      String name = type.names().get(i);
      if (!omitted.contains(name)) {
        ValueWriter writer = of(type.components().get(i), name, false, prefix + name);
        writers[i] = writer;
        fields.add(writer.field());
      }
    }
    return (record, out) -> {
      int index = 0;
      for (int i = 0; i < writers.length; i++) {
        ValueWriter writer = writers[i];
        if (writer != null) {
          put(writer, index++, shape.get(record, i), out);
        }
      }
    };
  }

  private ValueWriter of(ValueType type, String name, boolean isKey, String path) {
    Repetition repetition =
        isKey || type.raw().isPrimitive() ? Repetition.REQUIRED : Repetition.OPTIONAL;
    if (type instanceof Maybe maybe) {
      return of(maybe.content(), name, isKey, path);
    } else if (type instanceof Struct struct) {
      List<Type> fields = new ArrayList<>();
      var components = components(struct, path + ".", Set.of(), fields);
      return new ValueWriter(
          new GroupType(repetition, name, fields),
          (record, out) -> {
            out.startGroup();
            components.write(record, out);
            out.endGroup();
          });
    } else if (type instanceof Sequence sequence) {
      ValueWriter element = of(sequence.element(), "element", false, path);
      return repeating(
          Types.buildGroup(repetition).as(LogicalTypeAnnotation.listType()),
          name,
          new GroupType(Repetition.REPEATED, "list", element.field()),
          (item, out) -> put(element, 0, item, out));
    } else if (type instanceof Mapping mapping) {
      ValueWriter key = of(mapping.key(), "key", true, path);
      ValueWriter value = of(mapping.value(), "value", false, path);
      return repeating(
          Types.buildGroup(repetition).as(LogicalTypeAnnotation.mapType()),
          name,
          new GroupType(Repetition.REPEATED, "key_value", key.field(), value.field()),
          (item, out) -> {
            Map.Entry<?, ?> entry = Erased.cast(item);
            if (!put(key, 0, entry.getKey(), out)) {
              throw new DataflowException("A Parquet map cannot have a null key, as in " + path);
            }
            put(value, 1, entry.getValue(), out);
          });
    }
    if (type.raw() == BigDecimal.class) {
      decimalPaths.add(path);
    }
    return new ScalarWriters(name, repetition, path, options).of(type.raw());
  }

  private interface ItemWriter {
    void write(@Nullable Object item, RecordConsumer out);
  }

  private static ValueWriter repeating(
      Types.GroupBuilder<GroupType> outer, String name, GroupType repeated, ItemWriter writer) {
    return new ValueWriter(
        outer.addField(repeated).named(name),
        (container, out) -> {
          Collection<?> items = items(container);
          out.startGroup();
          if (!items.isEmpty()) {
            out.startField(repeated.getName(), 0);
            for (Object item : items) {
              out.startGroup();
              writer.write(item, out);
              out.endGroup();
            }
            out.endField(repeated.getName(), 0);
          }
          out.endGroup();
        });
  }

  private static Collection<?> items(Object container) {
    if (container instanceof Collection<?> collection) {
      return collection;
    } else if (container instanceof Map<?, ?> map) {
      return map.entrySet();
    }
    List<Object> items = new ArrayList<>();
    for (int i = 0; i < Array.getLength(container); i++) {
      items.add(Array.get(container, i));
    }
    return items;
  }

  /** Returns false for null or an empty {@code Optional}, which leave the field out. */
  private static boolean put(
      ValueWriter writer, int index, @Nullable Object value, RecordConsumer out) {
    Object present = value instanceof Optional<?> optional ? optional.orElse(null) : value;
    if (present == null) {
      return false;
    }
    String name = writer.field().getName();
    out.startField(name, index);
    writer.content().write(present, out);
    out.endField(name, index);
    return true;
  }
}
