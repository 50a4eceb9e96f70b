package io.millrace.dataflow.internal.aggregate;

import io.millrace.dataflow.internal.codec.Codec;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the folds of one operator share: the layout of a state, and the objects beside states. */
final class Workspace {
  /** The heap that an object's place in the list takes, with room for the list to double. */
  private static final int PLACE_BYTES = 16;

  private static final int MAX_PLACES = 1 << 29;

  /** Whether the key of the element in hand reads back as it was. */
  boolean keyIsExact;

  /** The heap held for the batch in hand, as far as it depends on the elements. */
  long batchBytes;

  private final Supplier<Codec> codecs;
  private int stateWidth;
  private @Nullable Object[] objects = new Object[0];
  private int objectCount;
  private long[] words = new long[0];
  private int wordCount;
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

  /** Makes room for a value that is kept as bits, and returns its place in {@link #words}. */
  int claimWords(int count) {
    if (count > words.length - wordCount) {
      words = Arrays.copyOf(words, 2 * wordCount + count);
    }
    objectBytes += 2L * Long.BYTES * count;
    wordCount += count;
    return wordCount - count;
  }

  long[] words() {
    return words;
  }

  /** Whether the lists could not double again, however much memory there is. */
  boolean isExhausted() {
    return Math.max(objectCount, wordCount) >= MAX_PLACES;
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
    wordCount = 0;
    objectBytes = 0;
  }
}
