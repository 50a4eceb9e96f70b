package io.millrace.dataflow.internal.parquet;

import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.record.FieldSource;
import io.millrace.dataflow.internal.record.RecordShape;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Makes records from a reader for each component. */
final class RecordReader extends ValueReader implements FieldSource {
  private final Class<?> type;
  private final RecordShape<?> shape;
  private final ValueReader[] components;

  RecordReader(Class<?> type, ValueReader[] components) {
    this.type = type;
    this.shape = RecordShape.of(type);
    this.components = components;
  }

  @Override
  Object read() throws IOException {
    try {
      return shape.make(this);
    } catch (Misfit | DataflowException | UncheckedIOException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new Misfit(null, null, type.getSimpleName() + " refuses the values: " + e);
    }
  }

  @Override
  public boolean getBoolean(int field) throws IOException {
    return components[field].readBoolean();
  }

  @Override
  public int getInt(int field) throws IOException {
    return (int) components[field].readLong();
  }

  @Override
  public long getLong(int field) throws IOException {
    return components[field].readLong();
  }

  @Override
  public float getFloat(int field) throws IOException {
    return components[field].readFloat();
  }

  @Override
  public double getDouble(int field) throws IOException {
    return components[field].readDouble();
  }

  @Override
  public @Nullable Object getObject(int field) throws IOException {
    return components[field].read();
  }
}
