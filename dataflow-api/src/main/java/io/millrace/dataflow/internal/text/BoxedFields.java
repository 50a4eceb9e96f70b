package io.millrace.dataflow.internal.text;

import io.millrace.dataflow.internal.record.FieldSource;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Components that have been parsed already. The primitive ones must have been set. */
public final class BoxedFields implements FieldSource {
  private final @Nullable Object[] values;

  public BoxedFields(int count) {
    values = new Object[count];
  }

  public void set(int field, @Nullable Object value) {
    values[field] = value;
  }

  @Override
  public boolean getBoolean(int field) {
    return (Boolean) required(field);
  }

  @Override
  public int getInt(int field) {
    Object value = required(field);
    return value instanceof Character character ? character : ((Number) value).intValue();
  }

  @Override
  public long getLong(int field) {
    return (Long) required(field);
  }

  @Override
  public float getFloat(int field) {
    return (Float) required(field);
  }

  @Override
  public double getDouble(int field) {
    return (Double) required(field);
  }

  @Override
  public @Nullable Object getObject(int field) {
    return values[field];
  }

  private Object required(int field) {
    return Objects.requireNonNull(values[field]);
  }
}
