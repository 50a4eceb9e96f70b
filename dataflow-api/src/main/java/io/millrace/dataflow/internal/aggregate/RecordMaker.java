package io.millrace.dataflow.internal.aggregate;

import com.google.common.primitives.Primitives;
import io.millrace.dataflow.Aggregate;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.record.FieldSource;
import io.millrace.dataflow.internal.record.RecordShape;
import java.lang.reflect.RecordComponent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hands the results of several aggregates to a record's constructor. */
public final class RecordMaker implements FieldSource {
  private final List<RecordComponent> components;
  private final @Nullable Object[] results;

  private RecordMaker(List<RecordComponent> components, @Nullable Object[] results) {
    this.components = components;
    this.results = results;
  }

  /** Checks at once all that is known before there are results. */
  public static <T, R> Aggregate<T, R> of(Class<R> type, List<Aggregate<?, ?>> parts) {
    List<RecordComponent> components = RecordShape.of(type).components();
    if (components.size() != parts.size()) {
      throw new DataflowException(
          type.getName()
              + " has "
              + components.size()
              + " components and needs an aggregate for each, but got "
              + parts.size());
    }
    for (int field = 0; field < parts.size(); field++) {
      Class<?> resultType = Recipe.of(parts.get(field)).resultType();
      if (resultType != Object.class) {
        checkType(components.get(field), resultType);
      }
    }
    return CombinedFold.of(
        type,
        parts,
        results -> {
          RecordShape<R> shape = RecordShape.of(type);
          return shape.make(new RecordMaker(shape.components(), results));
        });
  }

  @Override
  public boolean getBoolean(int field) {
    return (Boolean) primitive(field);
  }

  @Override
  public int getInt(int field) {
    Object result = primitive(field);
    return result instanceof Character letter ? letter : ((Number) result).intValue();
  }

  @Override
  public long getLong(int field) {
    return (Long) primitive(field);
  }

  @Override
  public float getFloat(int field) {
    return (Float) primitive(field);
  }

  @Override
  public double getDouble(int field) {
    return (Double) primitive(field);
  }

  @Override
  public @Nullable Object getObject(int field) {
    Object result = results[field];
    if (result != null) {
      checkType(components.get(field), result.getClass());
    }
    return result;
  }

  private Object primitive(int field) {
    Object result = getObject(field);
    if (result == null) {
      RecordComponent component = components.get(field);
      throw mismatch(
          component,
          "null where there are no values; declare it as "
              + Primitives.wrap(component.getType()).getSimpleName());
    }
    return result;
  }

  private static void checkType(RecordComponent component, Class<?> resultType) {
    if (!Primitives.wrap(component.getType()).isAssignableFrom(resultType)) {
      throw mismatch(component, Primitives.unwrap(resultType).getSimpleName());
    }
  }

  private static DataflowException mismatch(RecordComponent component, String given) {
    return new DataflowException(
        component.getDeclaringRecord().getName()
            + "."
            + component.getName()
            + " is declared as "
            + component.getType().getSimpleName()
            + ", but its aggregate gives "
            + given);
  }
}
