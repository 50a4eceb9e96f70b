package io.millrace.dataflow.internal.aggregate;

import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.record.FieldSink;
import io.millrace.dataflow.internal.record.FieldSource;
import io.millrace.dataflow.internal.record.RecordShape;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keeps records of one class that has only primitives in a workspace's words, one a component. */
final class FlatRecords implements FieldSource, FieldSink {
  private final Workspace workspace;
  private @Nullable Class<?> type;
  private @Nullable RecordShape<Object> shape;
  private int place;

  FlatRecords(Workspace workspace) {
    this.workspace = workspace;
  }

  /** The first such class that is met is the one. */
  boolean canHold(Object value) {
    if (type == null && HeapValues.isFlatRecord(value.getClass())) {
      type = value.getClass();
      shape = Erased.cast(RecordShape.of(type));
    }
    return value.getClass() == type;
  }

  int newPlace() {
    return workspace.claimWords(Objects.requireNonNull(shape).components().size());
  }

  Object get(int place) throws IOException {
    this.place = place;
    return Objects.requireNonNull(shape).make(this);
  }

  void set(int place, Object record) throws IOException {
    this.place = place;
    Objects.requireNonNull(shape).split(record, this);
  }

  @Override
  public boolean getBoolean(int field) {
    return getLong(field) != 0;
  }

  @Override
  public int getInt(int field) {
    return (int) getLong(field);
  }

  @Override
  public long getLong(int field) {
    return workspace.words()[place + field];
  }

  @Override
  public float getFloat(int field) {
    return Float.intBitsToFloat(getInt(field));
  }

  @Override
  public double getDouble(int field) {
    return Double.longBitsToDouble(getLong(field));
  }

  @Override
  public Object getObject(int field) {
    throw new IllegalStateException("Not a flat record: " + type);
  }

  @Override
  public void putBoolean(int field, boolean value) {
    putLong(field, value ? 1 : 0);
  }

  @Override
  public void putInt(int field, int value) {
    putLong(field, value);
  }

  @Override
  public void putLong(int field, long value) {
    workspace.words()[place + field] = value;
  }

  @Override
  public void putFloat(int field, float value) {
    putLong(field, Float.floatToRawIntBits(value));
  }

  @Override
  public void putDouble(int field, double value) {
    putLong(field, Double.doubleToRawLongBits(value));
  }

  @Override
  public void putObject(int field, @Nullable Object value) {
    throw new IllegalStateException("Not a flat record: " + type);
  }
}
