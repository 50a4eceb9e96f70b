package io.millrace.dataflow.internal.record;

import io.millrace.dataflow.DataflowException;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The components of one record class, whatever its access and its class loader. Safe for many
 * threads. What the record's own constructor or accessors throw passes through unchanged.
 */
public abstract class RecordShape<T> {
  private static final ClassValue<RecordShape<?>> SHAPES =
      new ClassValue<>() {
        @Override
        protected RecordShape<?> computeValue(Class<?> type) {
          if (!type.isRecord()) {
            throw new DataflowException(type.getTypeName() + " is not a record class");
          }
          return new ShapeGenerator(type).generate();
        }
      };

  private final List<RecordComponent> components;

  RecordShape(List<RecordComponent> components) {
    this.components = components;
  }

  /** The shape of a record class, or a {@code DataflowException} for any other class. */
  @SuppressWarnings("unchecked") // Each class is mapped to its own shape.
  public static <T> RecordShape<T> of(Class<T> type) {
    return (RecordShape<T>) SHAPES.get(type);
  }

  /** In the order of their declaration, which numbers the fields. */
  public final List<RecordComponent> components() {
    return components;
  }

  /** Calls the canonical constructor with what the source supplies. */
  public abstract T make(FieldSource source) throws IOException;

  /** Hands each component to the sink. */
  public abstract void split(T record, FieldSink sink) throws IOException;

  /** One component, boxed as its declared type. */
  public abstract @Nullable Object get(T record, int field);
}
