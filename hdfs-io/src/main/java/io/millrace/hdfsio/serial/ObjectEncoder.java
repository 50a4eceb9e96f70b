package io.millrace.hdfsio.serial;

import io.millrace.core.bytes.ByteSink;
import java.io.IOException;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.serializer.Serializer;

/** Serializes objects of one class. For one thread at a time. */
public final class ObjectEncoder<T> {
  private final Serializer<T> serializer;
  private final DataOutputBuffer stockBuffer = new DataOutputBuffer();
  private boolean direct;

  ObjectEncoder(Serializer<T> serializer, boolean direct) throws IOException {
    this.serializer = serializer;
    this.direct = direct;
    serializer.open(stockBuffer);
  }

  /** Appends the object's bytes to {@code sink}. */
  public void encode(T object, ByteSink sink) throws IOException {
    if (direct) {
      if (StockWritables.write(object, sink)) {
        return;
      }
      int start = sink.length();
      try {
        ((Writable) object).write(sink);
        return;
      } catch (IOException | RuntimeException e) {
        // Some Writables insist on a DataOutputStream. A real fault shows again below.
        sink.truncate(start);
        direct = false;
      }
    }
    stockBuffer.reset();
    serializer.serialize(object);
    sink.write(stockBuffer.getData(), 0, stockBuffer.getLength());
  }
}
