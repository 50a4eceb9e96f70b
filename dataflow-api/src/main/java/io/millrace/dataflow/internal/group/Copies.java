package io.millrace.dataflow.internal.group;

import io.millrace.dataflow.internal.codec.Codec;
import org.jspecify.annotations.Nullable;

/**
 * Hands out one stored key or value any number of times, so that what one taker does to it cannot
 * reach the next. It is decoded when first asked for, and again only if it is mutable.
 */
public final class Copies {
  private final Codec codec;
  private final boolean canonical;
  private final Immutability immutability = new Immutability();
  private byte[] bytes = new byte[0];
  private int offset;
  private int length;
  private boolean decoded;
  private @Nullable Object latest;

  private Copies(Codec codec, boolean canonical) {
    this.codec = codec;
    this.canonical = canonical;
  }

  public static Copies ofKeys(Codec codec) {
    return new Copies(codec, true);
  }

  public static Copies ofValues(Codec codec) {
    return new Copies(codec, false);
  }

  /** Stands for these bytes, which must not change meanwhile. */
  public void point(byte[] bytes, int offset, int length) {
    this.bytes = bytes;
    this.offset = offset;
    this.length = length;
    decoded = false;
  }

  /** Stands for an object, unless it is mutable. Returns whether it does. */
  public boolean share(@Nullable Object object) {
    latest = object;
    decoded = true;
    return immutability.holdsFor(object);
  }

  public @Nullable Object get() {
    if (!decoded || !immutability.holdsFor(latest)) {
      latest = canonical ? codec.readKey(bytes, offset) : codec.readValue(bytes, offset, length);
      decoded = true;
    }
    return latest;
  }
}
