package io.millrace.mapreduce.task;

import io.millrace.core.bytes.ByteSink;
import io.millrace.hdfsio.serial.ObjectEncoder;
import java.io.IOException;

/** Serializes the keys and values of the shuffle, which must be of exactly the declared classes. */
final class RecordEncoder {
  private final String source;
  private final Class<Object> keyClass;
  private final Class<Object> valueClass;
  private final ObjectEncoder<Object> keys;
  private final ObjectEncoder<Object> values;

  /** The source, such as "map", is named when a class is wrong. */
  RecordEncoder(ShuffleTypes types, String source) throws IOException {
    this.source = source;
    keyClass = types.keyClass;
    valueClass = types.valueClass;
    keys = types.serializations.encoder(keyClass);
    values = types.serializations.encoder(valueClass);
  }

  /** Appends the key and then the value, and returns where the key ended. */
  int encode(Object key, Object value, ByteSink sink) throws IOException {
    if (key.getClass() != keyClass) {
      throw mismatch("key", keyClass, key);
    }
    if (value.getClass() != valueClass) {
      throw mismatch("value", valueClass, value);
    }
    keys.encode(key, sink);
    int keyEnd = sink.length();
    values.encode(value, sink);
    return keyEnd;
  }

  private IOException mismatch(String part, Class<?> expected, Object received) {
    return new IOException(
        "Type mismatch in "
            + part
            + " from "
            + source
            + ": expected "
            + expected.getName()
            + ", received "
            + received.getClass().getName());
  }
}
