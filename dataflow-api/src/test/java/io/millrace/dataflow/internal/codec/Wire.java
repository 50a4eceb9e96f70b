package io.millrace.dataflow.internal.codec;

import io.millrace.core.bytes.ByteSink;
import java.util.Arrays;

/** A writer and a reader that share only class names, as two tasks do. */
final class Wire {
  final TypeTable writers = new TypeTable(getClass().getClassLoader());
  private final TypeTable readers = new TypeTable(getClass().getClassLoader());
  private final Codec writer = writers.newCodec();
  private final Codec reader = readers.newCodec();

  byte[] key(Object value) {
    ByteSink sink = new ByteSink(0);
    writer.writeKey(value, sink);
    return Arrays.copyOf(sink.array(), sink.length());
  }

  boolean isExact(Object key) {
    return writer.writeKey(key, new ByteSink(0));
  }

  /** Reads at an offset and at the very end of an array. */
  @SuppressWarnings("unchecked")
  <T> T asValue(T value) {
    ByteSink sink = new ByteSink(0);
    sink.write(7);
    writer.writeValue(value, sink);
    readers.addNames(writers.names());
    return (T) reader.readValue(Arrays.copyOf(sink.array(), sink.length()), 1, sink.length() - 1);
  }

  /** Reads with other bytes behind the key. */
  @SuppressWarnings("unchecked")
  <T> T asKey(T value) {
    ByteSink sink = new ByteSink(0);
    sink.write(7);
    writer.writeKey(value, sink);
    sink.writeLong(0x55aa55aa55aa55aaL);
    readers.addNames(writers.names());
    return (T) reader.readKey(sink.array(), 1);
  }
}
