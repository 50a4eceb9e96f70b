package io.millrace.dataflow.internal.record;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Takes a record's components. Each comes once, in order, by its declared type. */
public interface FieldSink {
  void putBoolean(int field, boolean value) throws IOException;

  /** For a byte, short, char or int. */
  void putInt(int field, int value) throws IOException;

  void putLong(int field, long value) throws IOException;

  void putFloat(int field, float value) throws IOException;

  void putDouble(int field, double value) throws IOException;

  /** For every type that is not primitive. */
  void putObject(int field, @Nullable Object value) throws IOException;
}
