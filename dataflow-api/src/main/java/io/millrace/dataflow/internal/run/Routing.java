package io.millrace.dataflow.internal.run;

import io.millrace.core.bytes.Bytes;
import io.millrace.tasktracker.hash.KeyHash;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Picks the partition of each record that a stage stores. Each task has its own copy. */
public abstract class Routing implements Serializable {
  private static final long serialVersionUID = 1;

  private final int partitions;

  Routing(int partitions) {
    this.partitions = partitions;
  }

  /** By the key's hash. If one count divides another, its partitions are runs of the other's. */
  public static Routing byHash(int partitions) {
    return new ByHash(partitions);
  }

  /** A key goes to the partition of the first bound above it. */
  public static Routing byRange(List<byte[]> bounds, int partitions) {
    return new ByRange(bounds, partitions);
  }

  public static Routing inTurn(int partitions) {
    return new InTurn(partitions);
  }

  /** The key is the partition's number, as four bytes. */
  public static Routing asChosen(int partitions) {
    return new AsChosen(partitions);
  }

  /**
   * Each partition of the input stays one.
   *
   * @param sample null unless the keys are to be sampled
   */
  public static Routing forward(int partitions, @Nullable KeySample sample) {
    return new Forward(partitions, sample);
  }

  public final int partitions() {
    return partitions;
  }

  public boolean isForward() {
    return false;
  }

  /** A partition of the input begins. */
  void start(int partition) {}

  abstract int partitionOf(byte[] bytes, int key, int keyLength);

  @Nullable KeySample sample() {
    return null;
  }

  private static final class ByHash extends Routing {
    private static final long serialVersionUID = 1;

    ByHash(int partitions) {
      super(partitions);
    }

    @Override
    int partitionOf(byte[] bytes, int key, int keyLength) {
      return (int) (((KeyHash.of(bytes, key, keyLength) >>> 32) * partitions()) >>> 32);
    }
  }

  private static final class ByRange extends Routing {
    private static final long serialVersionUID = 1;

    private final byte[][] bounds;

    /** Each bound's first bytes, offset so that signed comparison orders them. */
    private final long[] prefixes;

    ByRange(List<byte[]> sorted, int partitions) {
      super(partitions);
      bounds = sorted.toArray(new byte[0][]);
      prefixes = new long[bounds.length];
      for (int i = 0; i < bounds.length; i++) {
        prefixes[i] = prefix(bounds[i], 0, bounds[i].length);
      }
    }

    private static long prefix(byte[] bytes, int key, int length) {
      return Bytes.leadingWord(bytes, key, length) + Long.MIN_VALUE;
    }

    @Override
    int partitionOf(byte[] bytes, int key, int keyLength) {
      long prefix = prefix(bytes, key, keyLength);
      int low = 0;
      for (int count = bounds.length; count > 0; count >>= 1) {
        int middle = low + ((count - 1) >> 1);
        long bound = prefixes[middle];
        // Without a branch in the usual case, since the outcome is a coin toss.
        boolean reaches =
            bound == prefix ? reaches(bytes, key, keyLength, bounds[middle]) : bound < prefix;
        low = reaches ? low + count - (count >> 1) : low;
      }
      return low;
    }

    private static boolean reaches(byte[] bytes, int key, int keyLength, byte[] bound) {
      return Arrays.compareUnsigned(bound, 0, bound.length, bytes, key, key + keyLength) <= 0;
    }
  }

  private static final class InTurn extends Routing {
    private static final long serialVersionUID = 1;
    private int next;

    InTurn(int partitions) {
      super(partitions);
    }

    @Override
    void start(int partition) {
      next += partition;
    }

    @Override
    int partitionOf(byte[] bytes, int key, int keyLength) {
      next %= partitions();
      return next++;
    }
  }

  private static final class AsChosen extends Routing {
    private static final long serialVersionUID = 1;

    AsChosen(int partitions) {
      super(partitions);
    }

    @Override
    int partitionOf(byte[] bytes, int key, int keyLength) {
      return Bytes.getInt(bytes, key);
    }
  }

  private static final class Forward extends Routing {
    private static final long serialVersionUID = 1;
    private final @Nullable KeySample sample;
    private int current;

    Forward(int partitions, @Nullable KeySample sample) {
      super(partitions);
      this.sample = sample;
    }

    @Override
    public boolean isForward() {
      return true;
    }

    @Override
    void start(int partition) {
      current = partition;
    }

    @Override
    int partitionOf(byte[] bytes, int key, int keyLength) {
      if (sample != null) {
        sample.offer(bytes, key, keyLength);
      }
      return current;
    }

    @Override
    @Nullable KeySample sample() {
      return sample;
    }
  }
}
