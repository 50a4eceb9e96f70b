package io.millrace.dataflow.internal.plan;

import com.google.common.math.LongMath;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/**
 * How many tasks and partitions a size calls for.
 *
 * @param slots those of the whole cluster
 * @param memory one slot's share
 * @param taskBytes the most that a task should read
 */
public record Sizing(int slots, long memory, long taskBytes) {
  public static final long DEFAULT_TASK_BYTES = 128 << 20;

  /** A few tasks are worth starting for little input, but many only for more. */
  private static final int FEW_TASKS = 8;

  private static final long BYTES_FOR_ONE_OF_FEW = 64 << 10;
  private static final long BYTES_FOR_ONE_OF_MANY = 4 << 20;

  /** Small enough that its table or sort index mostly stays in the cache. */
  private static final long PARTITION_BYTES = 8 << 20;

  private static final long SMALLEST_USEFUL_PAGE = 64 << 10;
  private static final int MANY_PARTITIONS = 1024;
  private static final int MAX_PARTITIONS = 1 << 16;
  private static final long ALWAYS_BROADCAST_BYTES = 64 << 10;

  /** A page of records takes about this many times its size in a hash table. */
  private static final int TABLE_GROWTH = 3;

  /** Whole waves of equal tasks, so that no slot idles at the end. */
  public int tasksFor(long bytes) {
    long needed = divide(bytes, taskBytes);
    if (needed > slots) {
      return (int) (divide(needed, slots) * slots);
    }
    long worthwhile =
        Math.max(Math.min(FEW_TASKS, bytes / BYTES_FOR_ONE_OF_FEW), bytes / BYTES_FOR_ONE_OF_MANY);
    return (int) Math.max(Math.max(1, needed), Math.min(slots, worthwhile));
  }

  /**
   * A power of two, so that two datasets' partitions match. It errs on the high side, since the
   * size is a guess, and a task takes as many neighbours as their real sizes call for.
   */
  public int partitionsFor(long estimate) {
    long small =
        divide(estimate, Math.max(SMALLEST_USEFUL_PAGE, Math.min(PARTITION_BYTES, memory / 16)));
    long affordable =
        Long.highestOneBit(Math.min(MANY_PARTITIONS, memory / 4 / SMALLEST_USEFUL_PAGE));
    long least = 2L * Math.max(tasksFor(estimate), Math.min(slots, FEW_TASKS));
    long wanted = Math.max(least, Math.min(small, affordable));
    return (int) Math.min(MAX_PARTITIONS, LongMath.ceilingPowerOfTwo(wanted));
  }

  /** Whether so many partitions will do for this much, though they may not be the best number. */
  public boolean suffice(int partitions, long estimate) {
    return partitions >= tasksFor(estimate) && 4L * partitions >= partitionsFor(estimate);
  }

  /** Whether every task building a table of one side costs less than shuffling the other. */
  public boolean shouldBroadcast(long sideBytes, long otherEstimate) {
    return fitsTable(4 * sideBytes)
        && (sideBytes <= ALWAYS_BROADCAST_BYTES
            || 2 * sideBytes * tasksFor(otherEstimate) <= otherEstimate);
  }

  public boolean fitsTable(long bytes) {
    return TABLE_GROWTH * bytes <= memory;
  }

  /** Cuts a list into at most so many runs of about equal weight. None is empty. */
  public static <T> List<List<T>> runs(List<T> items, long[] weights, int count) {
    double total = 0;
    for (long weight : weights) {
      total += weight + 1;
    }
    List<List<T>> runs = new ArrayList<>();
    double before = 0;
    int latest = -1;
    for (int i = 0; i < weights.length; i++) {
      int run = (int) ((before + (weights[i] + 1) / 2.0) / total * count);
      if (run != latest) {
        runs.add(new ArrayList<>());
        latest = run;
      }
      runs.get(runs.size() - 1).add(items.get(i));
      before += weights[i] + 1;
    }
    return runs;
  }

  public static String describe(long bytes) {
    String units = "kMGTP";
    long tenths = bytes / 100;
    int unit = 0;
    for (; tenths >= 10_000 && unit < units.length() - 1; unit++) {
      tenths /= 1000;
    }
    return bytes < 1000
        ? bytes + " B"
        : tenths / 10 + "." + tenths % 10 + " " + units.charAt(unit) + "B";
  }

  private static long divide(long dividend, long divisor) {
    return LongMath.divide(dividend, divisor, RoundingMode.CEILING);
  }
}
