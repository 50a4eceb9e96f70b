package io.millrace.dataflow.internal.ship;

import com.google.common.io.ByteStreams;
import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.Bytes;
import io.millrace.dataflow.internal.codec.Codec;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** A sequence of values outside pages, each after its length. */
public final class Values {
  /** Takes each value that is read. */
  public interface Taker<E extends Exception> {
    void take(@Nullable Object value) throws E;
  }

  private Values() {}

  public static void append(@Nullable Object value, Codec codec, ByteSink out) {
    int header = out.claim(Integer.BYTES);
    codec.writeValue(value, out);
    Bytes.putInt(out.array(), header, out.length() - header - Integer.BYTES);
  }

  /** Reads to the end of the stream, and closes it. */
  public static <E extends Exception> void readAll(InputStream in, Codec codec, Taker<E> taker)
      throws IOException, E {
    try (in) {
      byte[] bytes = new byte[256];
      for (int first = in.read(); first >= 0; first = in.read()) {
        bytes[0] = (byte) first;
        ByteStreams.readFully(in, bytes, 1, Integer.BYTES - 1);
        int length = Bytes.getInt(bytes, 0);
        if (length > bytes.length) {
          bytes = new byte[length];
        }
        ByteStreams.readFully(in, bytes, 0, length);
        taker.take(codec.readValue(bytes, 0, length));
      }
    }
  }
}
