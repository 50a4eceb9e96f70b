package io.millrace.jobtracker;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Bytes;
import io.millrace.jobtracker.journal.Medium;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;

/**
 * A journal's file in memory, which can fail in the middle of a write and lose what is unsynced.
 */
class MemoryMedium implements Medium {
  /** If set, decides how far the next write gets before it throws. */
  Random crashing;

  int syncs;
  private byte[] content;
  private int size = -1;
  private int synced;

  void losePower(Random random) {
    size = synced + random.nextInt(size - synced + 1);
  }

  @Override
  public String name() {
    return "in memory";
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public byte[] read(long position, int length) {
    return Arrays.copyOfRange(content, (int) position, (int) position + length);
  }

  @Override
  public void append(byte[] bytes) throws IOException {
    int length =
        crashing == null
            ? bytes.length
            : Math.min(bytes.length, crashing.nextInt(2 * bytes.length));
    content = Bytes.ensureCapacity(content, size + length, size);
    System.arraycopy(bytes, 0, content, size, length);
    size += length;
    if (length < bytes.length) {
      throw new IOException("Killed while writing");
    }
  }

  @Override
  public void sync() {
    syncs++;
    synced = size;
  }

  @Override
  public void replace(Iterable<byte[]> pieces) throws IOException {
    if (crashing != null && crashing.nextBoolean()) {
      throw new IOException("Killed while rewriting");
    }
    content = Bytes.concat(Iterables.toArray(pieces, byte[].class));
    size = content.length;
    synced = size;
  }
}
