package io.millrace.dataflow.internal.parquet;

import com.google.common.reflect.TypeToken;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.Substitutes;
import io.millrace.dataflow.internal.record.RecordShape;
import io.millrace.dataflow.internal.text.Cells;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A declared Java type, taken apart as far as Parquet needs. */
sealed interface ValueType {
  Class<?> raw();

  record Scalar(Class<?> raw) implements ValueType {}

  record Maybe(Class<?> raw, ValueType content) implements ValueType {}

  /** A list, a set or an array. */
  record Sequence(Class<?> raw, ValueType element) implements ValueType {}

  record Mapping(Class<?> raw, ValueType key, ValueType value) implements ValueType {}

  record Struct(Class<?> raw, List<String> names, List<ValueType> components)
      implements ValueType {}

  /** Throws a {@code DataflowException} that names a component which Parquet cannot hold. */
  static Struct ofRecord(Class<?> type) {
    return struct(type, type, type.getSimpleName(), new ArrayList<>());
  }

  private static Struct struct(Class<?> raw, Type type, String path, List<Type> enclosing) {
    if (enclosing.contains(type) || enclosing.size() > Field.MAX_DEPTH) {
      throw new DataflowException("Parquet cannot hold " + path + ": the record contains itself");
    }
    enclosing.add(type);
    List<String> names = new ArrayList<>();
    List<ValueType> components = new ArrayList<>();
    for (RecordComponent component : RecordShape.of(raw).components()) {
      Type declared = component.getGenericType();
      if (type instanceof ParameterizedType) {
        declared = TypeToken.of(type).resolveType(declared).getType();
      }
      names.add(component.getName());
      components.add(of(declared, path + "." + component.getName(), enclosing));
    }
    enclosing.remove(enclosing.size() - 1);
    if (names.isEmpty()) {
      throw new DataflowException("Parquet cannot hold " + path + ": the record has no component");
    }
    return new Struct(raw, names, components);
  }

  private static ValueType of(Type type, String path, List<Type> enclosing) {
    if (type instanceof Class<?> plain) {
      if (Cells.supports(plain)) {
        return new Scalar(plain);
      } else if (plain.isArray()) {
        return new Sequence(plain, of(plain.getComponentType(), path, enclosing));
      } else if (plain.isRecord()) {
        return struct(plain, plain, path, enclosing);
      }
    } else if (type instanceof GenericArrayType array) {
      ValueType element = of(array.getGenericComponentType(), path, enclosing);
      return new Sequence(element.raw().arrayType(), element);
    } else if (type instanceof ParameterizedType generic) {
      Class<?> raw = (Class<?>) generic.getRawType();
      if (raw.isRecord()) {
        return struct(raw, type, path, enclosing);
      }
      Type[] arguments = generic.getActualTypeArguments();
      if (raw == Optional.class) {
        ValueType content = of(arguments[0], path, enclosing);
        if (!(content instanceof Maybe)) {
          return new Maybe(raw, content);
        }
      } else if (Collection.class.isAssignableFrom(raw)
          && (raw.isAssignableFrom(ArrayList.class) || raw.isAssignableFrom(LinkedHashSet.class))) {
        return new Sequence(raw, of(arguments[0], path, enclosing));
      } else if (Map.class.isAssignableFrom(raw) && raw.isAssignableFrom(LinkedHashMap.class)) {
        return new Mapping(
            raw, of(arguments[0], path, enclosing), of(arguments[1], path, enclosing));
      }
    }
    throw new DataflowException(
        "Parquet cannot hold "
            + path
            + ", of type "
            + type.getTypeName()
            + ": "
            + Substitutes.advice(
                type,
                "use a number, string, enum, time or record, or an array, List, Set, Map or"
                    + " Optional of those"));
  }
}
