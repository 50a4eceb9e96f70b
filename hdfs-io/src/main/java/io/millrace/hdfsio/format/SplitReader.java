package io.millrace.hdfsio.format;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The core of a twin reader. It has a method to advance for each API, as the two differ in who owns
 * the key and value, and in what is left in them at the end.
 */
abstract class SplitReader<K, V> implements Positioned, Closeable {
  /** The current record of the {@code mapreduce} API. */
  @Nullable K key;

  @Nullable V value;

  /** Reads the next record into {@link #key} and {@link #value}. */
  abstract boolean advance() throws IOException;

  /** Reads the next record into the caller's objects. */
  abstract boolean next(K key, V value) throws IOException;

  abstract K createKey();

  abstract V createValue();

  /** The offset of the first byte not yet consumed. */
  abstract long position();

  abstract float progress();

  /** Ends the records as most of Hadoop's readers do, and returns false. */
  final boolean clearRecord() {
    key = null;
    value = null;
    return false;
  }

  static float fraction(long start, long position, long end) {
    return start == end ? 0 : Math.min(1, (float) (position - start) / (float) (end - start));
  }
}
