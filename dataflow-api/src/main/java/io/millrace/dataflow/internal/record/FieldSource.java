package io.millrace.dataflow.internal.record;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Supplies a record's components. Each is asked for once, in order, by its declared type. */
public interface FieldSource {
  boolean getBoolean(int field) throws IOException;

  /** For a byte, short, char or int. The source checks that the number fits. */
  int getInt(int field) throws IOException;

  long getLong(int field) throws IOException;

  float getFloat(int field) throws IOException;

  double getDouble(int field) throws IOException;

  /** For every type that is not primitive. */
  @Nullable Object getObject(int field) throws IOException;
}
