package io.millrace.dataflow.internal.codec;

import io.millrace.core.bytes.ByteSink;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads values of any supported type, null included. For one thread. A value that cannot
 * be written gives a {@code DataflowException} that names its class and the field that holds it.
 */
public interface Codec {
  /** Appends the plain form, which is compact, never empty, and reads back as an equal value. */
  void writeValue(@Nullable Object value, ByteSink out);

  @Nullable Object readValue(byte[] bytes, int offset, int length);

  /**
   * Appends the canonical form. It is the same for equal keys in every JVM, it is never empty, no
   * such form starts with another, and their order as unsigned bytes is the order of the keys.
   *
   * @return whether {@link #readKey} gives back exactly this value, and not merely an equal key, as
   *     it does for -0.0 or a decimal with trailing zeros
   */
  boolean writeKey(@Nullable Object key, ByteSink out);

  /** Reads the one key that starts at {@code offset}, whatever follows it. */
  @Nullable Object readKey(byte[] bytes, int offset);
}
