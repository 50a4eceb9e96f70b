package io.millrace.dataflow.internal.codec;

import io.millrace.core.bytes.ByteSink;
import org.jspecify.annotations.Nullable;

/** The codec. Strings and longs, the commonest keys, are written without touching its state. */
final class TaggedCodec implements Codec {
  private final Encoder encoder;
  private final Decoder decoder;
  private final Slot root;

  TaggedCodec(Forms forms) {
    encoder = forms.out;
    decoder = forms.in;
    root = new Slot(forms, Object.class);
  }

  @Override
  public void writeValue(@Nullable Object value, ByteSink out) {
    write(value, out, false);
  }

  @Override
  public boolean writeKey(@Nullable Object key, ByteSink out) {
    return write(key, out, true);
  }

  private boolean write(@Nullable Object value, ByteSink out, boolean canonical) {
    if (value instanceof String text) {
      Strings.write(text, out);
    } else if (value instanceof Long number) {
      Encoder.writeNumber(Tag.LONG_ZERO, number, out);
    } else if (value == null) {
      out.write(Tag.NULL);
    } else {
      return writeOther(value, out, canonical);
    }
    return true;
  }

  private boolean writeOther(Object value, ByteSink out, boolean canonical) {
    encoder.start(out, canonical);
    try {
      root.write(value);
    } catch (Unwritable e) {
      throw e.explain(value.getClass());
    }
    return encoder.isExact();
  }

  @Override
  public @Nullable Object readValue(byte[] bytes, int offset, int length) {
    decoder.start(bytes, offset, false);
    return root.read();
  }

  @Override
  public @Nullable Object readKey(byte[] bytes, int offset) {
    decoder.start(bytes, offset, true);
    return root.read();
  }
}
