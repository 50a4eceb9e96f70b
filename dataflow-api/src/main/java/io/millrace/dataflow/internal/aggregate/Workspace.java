package io.millrace.dataflow.internal.aggregate;

import io.millrace.dataflow.internal.codec.Codec;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the folds of one operator share: the layout of a state, and the objects beside states. */
final class Workspace {
  /** The heap that an object's place in the list takes, with room for the list to double. */
  private static final int PLACE_BYTES = 16;

  /** Whether the key of the element in hand reads back as it was. */
  boolean keyIsExact;

  /** The heap held for the batch in hand, as far as it depends on the elements. */
  long batchBytes;

  private final Supplier<Codec> codecs;
  private int stateWidth;
  private @Nullable Object[] objects = new Object[0];
  private int objectCount;
  private long objectBytes;

  Workspace(Supplier<Codec> codecs) {
    this.codecs = codecs;
  }

  Codec newCodec() {
    return codecs.get();
  }

  /** Widens every state, and returns where the new bytes lie relative to a record. */
  int claim(int bytes) {
    stateWidth += bytes;
    return -stateWidth;
  }

  int stateWidth() {
    return stateWidth;
  }

  /** Makes a place for an object, and returns its handle, which is never 0. */
  int newHandle() {
    if (objectCount == objects.length) {
      objects = Arrays.copyOf(objects, Math.max(16, 2 * objectCount));
    }
    objectBytes += PLACE_BYTES;
    return ++objectCount;
  }

  @Nullable Object get(int handle) {
    return objects[handle - 1];
  }

  void set(int handle, @Nullable Object object) {
    objects[handle - 1] = object;
  }

  /** Notes that objects have grown, or shrunk. */
  void charge(long bytes) {
    objectBytes += bytes;
  }

  long objectBytes() {
    return objectBytes;
  }

  void clearObjects() {
    Arrays.fill(objects, 0, objectCount, null);
    objectCount = 0;
    objectBytes = 0;
  }
}
