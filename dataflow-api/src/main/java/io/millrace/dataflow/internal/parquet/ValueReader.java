package io.millrace.dataflow.internal.parquet;

import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads the next value of one Java type, and moves its columns past it. Throws {@link Misfit}. The
 * methods for primitives may be called only if that is the type.
 */
abstract class ValueReader {
  abstract @Nullable Object read() throws IOException;

  boolean readBoolean() throws IOException {
    return (Boolean) present();
  }

  /** For a byte, short, char, int or long. */
  long readLong() throws IOException {
    Object value = present();
    return value instanceof Character character ? character : ((Number) value).longValue();
  }

  float readFloat() throws IOException {
    return (Float) present();
  }

  double readDouble() throws IOException {
    return (Double) present();
  }

  private Object present() throws IOException {
    return Objects.requireNonNull(read());
  }
}
