package io.millrace.dataflow.internal.aggregate;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.ByteSource;
import io.millrace.dataflow.internal.codec.Codec;
import java.io.IOException;
import org.apache.hadoop.io.WritableUtils;
import org.jspecify.annotations.Nullable;

/** A value inside a stored state: a length, and the codec's plain form. */
final class ValueForm {
  private final Codec codec;
  private final ByteSink scratch = new ByteSink(64);

  ValueForm(Codec codec) {
    this.codec = codec;
  }

  void write(@Nullable Object value, ByteSink out) throws IOException {
    int length = lengthOf(value);
    WritableUtils.writeVInt(out, length);
    out.write(scratch.array(), 0, length);
  }

  @Nullable Object read(ByteSource in) throws IOException {
    int length = WritableUtils.readVInt(in);
    scratch.truncate(0);
    scratch.claim(length);
    in.readFully(scratch.array(), 0, length);
    return codec.readValue(scratch.array(), 0, length);
  }

  /** An equal value that shares nothing with the given one. */
  @Nullable Object copy(@Nullable Object value) {
    int length = lengthOf(value);
    return codec.readValue(scratch.array(), 0, length);
  }

  int lengthOf(@Nullable Object value) {
    scratch.truncate(0);
    codec.writeValue(value, scratch);
    return scratch.length();
  }
}
