package io.millrace.dataflow.internal.run;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** A random sample of one task's keys, which thins itself out whenever it is full. */
public final class KeySample implements Serializable {
  private static final long serialVersionUID = 1;

  /** The start of a key is as good a bound as all of it, unless many keys start alike. */
  private static final int MAX_KEY_BYTES = 512;

  private final int capacity;
  private final Random random = new Random(0);
  private List<byte[]> keys = new ArrayList<>();

  /** How many keys each kept one stands for. */
  private long weight = 1;

  private long toSkip;

  public KeySample(int capacity) {
    this.capacity = capacity;
  }

  void offer(byte[] bytes, int key, int keyLength) {
    if (toSkip-- <= 0) {
      keep(Arrays.copyOfRange(bytes, key, key + Math.min(keyLength, MAX_KEY_BYTES)));
    }
  }

  private void keep(byte[] key) {
    keys.add(key);
    if (keys.size() >= capacity) {
      List<byte[]> half = new ArrayList<>();
      for (int i = 0; i + 1 < keys.size(); i += 2) {
        half.add(keys.get(i + random.nextInt(2)));
      }
      keys = half;
      weight *= 2;
    }
    toSkip = random.nextLong(2 * weight - 1);
  }

  public int size() {
    return keys.size();
  }

  /** Rising keys that divide all that was sampled into at most so many equal parts. */
  public static List<byte[]> bounds(List<KeySample> samples, int partitions) {
    List<Weighted> all = new ArrayList<>();
    double total = 0;
    for (KeySample sample : samples) {
      for (byte[] key : sample.keys) {
        all.add(new Weighted(key, sample.weight));
        total += sample.weight;
      }
    }
    all.sort(Comparator.comparing(entry -> entry.key, Arrays::compareUnsigned));
    List<byte[]> bounds = new ArrayList<>();
    double below = 0;
    for (int i = 1; i < all.size() && bounds.size() < partitions - 1; i++) {
      below += all.get(i - 1).weight;
      if (below >= total * (bounds.size() + 1) / partitions
          && !Arrays.equals(all.get(i - 1).key, all.get(i).key)) {
        bounds.add(all.get(i).key);
      }
    }
    return bounds;
  }

  private static final class Weighted {
    final byte[] key;
    final long weight;

    Weighted(byte[] key, long weight) {
      this.key = key;
      this.weight = weight;
    }
  }
}
