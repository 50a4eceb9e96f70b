package io.millrace.dataflow.internal.join;

import io.millrace.core.task.TaskMemory;
import java.io.IOException;
import java.util.Arrays;

/**
 * A Bloom filter of key hashes, with all of a key's bits in one word. It stays in the cache when
 * the table does not, so most keys that match nothing cost no miss.
 */
final class KeyFilter {
  static final long MAX_BYTES_A_KEY = 2;

  private static final int KEYS_A_WORD = 8;

  private final long[] words;

  KeyFilter(TaskMemory memory, int keys) throws IOException {
    // A power of two is never rounded up.
    words = memory.allocateLongs(2 * Integer.highestOneBit(keys / KEYS_A_WORD | 1));
    Arrays.fill(words, 0);
  }

  void add(long hash) {
    words[(int) hash & (words.length - 1)] |= bits(hash);
  }

  boolean mayContain(long hash) {
    long bits = bits(hash);
    return (words[(int) hash & (words.length - 1)] & bits) == bits;
  }

  void free(TaskMemory memory) {
    memory.free(words);
  }

  /** Avoids the hash's top, which the keys of a partition share, and the bits that pick a word. */
  private static long bits(long hash) {
    return 1L << (hash >>> 28) | 1L << (hash >>> 34) | 1L << (hash >>> 40);
  }
}
