package io.millrace.dataflow.internal.codec;

import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.record.FieldSink;
import io.millrace.dataflow.internal.record.FieldSource;
import io.millrace.dataflow.internal.record.RecordShape;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import org.jspecify.annotations.Nullable;

/** A record: its components in turn, the primitive ones with no tag for their type. */
final class RecordForm extends Form implements FieldSink, FieldSource {
  private final RecordShape<Object> shape;
  private final Slot[] slots;
  private final String[] steps;

  private RecordForm(Forms forms, Class<?> type) {
    super(forms, forms.table.register(type));
    shape = Erased.cast(RecordShape.of(type));
    slots = new Slot[shape.components().size()];
    steps = new String[slots.length];
    for (int field = 0; field < slots.length; field++) {
      RecordComponent component = shape.components().get(field);
      slots[field] = new Slot(forms, component.getGenericType());
      steps[field] = "." + component.getName();
    }
  }

  static Form of(Forms forms, Class<?> type) {
    return new RecordForm(forms, type);
  }

  @Override
  void write(Object value, Slot slot) {
    try {
      shape.split(value, this);
    } catch (IOException e) {
      throw new AssertionError("This sink does no I/O", e);
    }
  }

  @Override
  Object read(Slot slot) {
    try {
      return shape.make(this);
    } catch (IOException e) {
      throw new AssertionError("This source does no I/O", e);
    }
  }

  @Override
  public void putBoolean(int field, boolean value) {
    out.writeByte(value ? 1 : 0);
  }

  @Override
  public boolean getBoolean(int field) {
    return in.readByte() != 0;
  }

  @Override
  public void putInt(int field, int value) {
    out.writeNumber(value);
  }

  @Override
  public int getInt(int field) {
    return in.readSmallNumber();
  }

  @Override
  public void putLong(int field, long value) {
    out.writeNumber(value);
  }

  @Override
  public long getLong(int field) {
    return in.readNumber();
  }

  @Override
  public void putFloat(int field, float value) {
    out.writeFloat(value);
  }

  @Override
  public float getFloat(int field) {
    return in.readFloat();
  }

  @Override
  public void putDouble(int field, double value) {
    out.writeDouble(value);
  }

  @Override
  public double getDouble(int field) {
    return in.readDouble();
  }

  @Override
  public void putObject(int field, @Nullable Object value) {
    slots[field].write(value, steps[field]);
  }

  @Override
  public @Nullable Object getObject(int field) {
    return slots[field].read();
  }
}
