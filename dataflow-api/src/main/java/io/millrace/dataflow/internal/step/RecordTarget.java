package io.millrace.dataflow.internal.step;

import java.io.IOException;

/** A stage's output, which routes each record by its key's bytes. */
public interface RecordTarget {
  /** Copies the key at {@code from} and the value that follows it. */
  void write(byte[] source, int from, int keyLength, int valueLength) throws IOException;
}
