package io.millrace.dataflow.internal.json;

import com.google.common.reflect.TypeToken;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.Substitutes;
import io.millrace.dataflow.internal.text.Cells;
import io.millrace.dataflow.internal.text.Spelling;
import io.millrace.dataflow.internal.text.ValueTypes;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/** Chooses the binding for each type that a record reaches. */
public final class Bindings {
  private final Spelling spelling;

  /** Lets a record hold itself. */
  private final Map<Type, RecordBinding> records = new HashMap<>();

  private Bindings(Spelling spelling) {
    this.spelling = spelling;
  }

  /** Throws a {@code DataflowException} that names a component which JSON cannot hold. */
  public static void check(Class<?> record) {
    of(record, Spelling.USUAL);
  }

  static RecordBinding of(Class<?> record, Spelling spelling) {
    return new Bindings(spelling).record(record);
  }

  private RecordBinding record(Type type) {
    RecordBinding known = records.get(type);
    if (known != null) {
      return known;
    }
    Class<?> raw = ValueTypes.raw(type);
    RecordBinding binding = new RecordBinding(raw);
    records.put(type, binding);
    for (RecordComponent component : raw.getRecordComponents()) {
      Type declared = component.getGenericType();
      Type resolved = type == raw ? declared : TypeToken.of(type).resolveType(declared).getType();
      binding.add(bind(resolved, raw.getSimpleName() + "." + component.getName()));
    }
    return binding;
  }

  private Binding bind(Type type, String where) {
    Class<?> raw = ValueTypes.raw(type);
    if (Cells.supports(raw)) {
      return new ScalarBinding(raw, spelling);
    } else if (raw.isRecord()) {
      return record(type);
    } else if (raw == Object.class) {
      if (type instanceof TypeVariable) {
        throw refusal(where, type);
      }
      return new UntypedBinding();
    } else if (raw.isArray()) {
      Type element =
          type instanceof GenericArrayType array
              ? array.getGenericComponentType()
              : raw.getComponentType();
      return SequenceBinding.ofArray(bind(element, where), raw.getComponentType());
    } else if (Map.class.isAssignableFrom(raw)) {
      return map(type, where);
    }
    Type element = ValueTypes.argument(type, 0);
    if (raw == Optional.class) {
      return new OptionalBinding(bind(element, where));
    } else if (!Iterable.class.isAssignableFrom(raw)) {
      throw refusal(where, type);
    } else if (raw.isAssignableFrom(ArrayList.class)) {
      return new SequenceBinding(bind(element, where), list -> list);
    } else if (raw.isAssignableFrom(LinkedHashSet.class)) {
      return new SequenceBinding(bind(element, where), LinkedHashSet::new);
    } else if (raw.isAssignableFrom(TreeSet.class)) {
      return new SequenceBinding(bind(element, where), TreeSet::new);
    }
    throw refusal(where, type);
  }

  private Binding map(Type type, String where) {
    Class<?> raw = ValueTypes.raw(type);
    Class<?> key = ValueTypes.raw(ValueTypes.argument(type, 0));
    boolean hashed = raw.isAssignableFrom(LinkedHashMap.class);
    if (!Cells.supports(key) || !(hashed || raw.isAssignableFrom(TreeMap.class))) {
      throw refusal(where, type);
    }
    Binding values = bind(ValueTypes.argument(type, 1), where);
    return new MapBinding(key, spelling, values, hashed ? LinkedHashMap::new : TreeMap::new);
  }

  private static DataflowException refusal(String where, Type type) {
    return new DataflowException(
        "JSON Lines cannot hold the "
            + type.getTypeName()
            + " in "
            + where
            + ": "
            + Substitutes.advice(
                type,
                "use single values, records, arrays, Optional, List, Set, or a Map whose keys are"
                    + " single values"));
  }
}
