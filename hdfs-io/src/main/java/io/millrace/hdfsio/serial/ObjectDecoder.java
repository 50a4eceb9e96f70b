package io.millrace.hdfsio.serial;

import io.millrace.core.bytes.ByteSource;
import java.io.IOException;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Deserializes objects of one class. For one thread at a time. */
public final class ObjectDecoder<T> {
  private final Class<T> type;
  private final Configuration conf;
  private final Deserializer<T> deserializer;
  private final DataInputBuffer stockBuffer = new DataInputBuffer();
  private final ByteSource source = new ByteSource();
  private boolean direct;

  ObjectDecoder(Class<T> type, Configuration conf, Deserializer<T> deserializer, boolean direct)
      throws IOException {
    this.type = type;
    this.conf = conf;
    this.deserializer = deserializer;
    this.direct = direct;
    deserializer.open(stockBuffer);
  }

  /** Reads an object, into {@code reuse} if the serialization can. Use the one returned. */
  public T decode(@Nullable T reuse, byte[] bytes, int offset, int length) throws IOException {
    if (direct) {
      if (StockWritables.read(reuse, bytes, offset, length)) {
        source.skipAll();
        return Objects.requireNonNull(reuse);
      }
      T object = reuse != null ? reuse : ReflectionUtils.newInstance(type, conf);
      source.point(bytes, offset, length);
      try {
        ((Writable) object).readFields(source);
        return object;
      } catch (IOException | RuntimeException e) {
        // Some Writables insist on a DataInputStream. A real fault shows again below.
        direct = false;
      }
    }
    stockBuffer.reset(bytes, offset, length);
    return deserializer.deserialize(reuse);
  }

  /** How many of its bytes the latest {@link #decode} left unread. */
  public int unread() throws IOException {
    return direct ? source.available() : stockBuffer.available();
  }
}
