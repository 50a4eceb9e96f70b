package io.millrace.dataflow.internal.group;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One pass over stored values. */
public interface ValueReader {
  boolean hasValue() throws IOException;

  /** Decodes the value that {@link #hasValue} has just announced. */
  @Nullable Object readValue() throws IOException;
}
