package io.millrace.dataflow.internal.aggregate;

/**
 * Decides whether partial aggregation hashes its elements. It pauses when few of them find their
 * key in the table, and each failure in a row doubles the pause.
 */
final class HashingTrial {
  private static final long SHORTEST_TRIAL = 1 << 16;

  /** An empty table absorbs little even of keys that do repeat, so the demand rises up to here. */
  private static final long FULL_TRIAL = 3 << 19;

  private static final double FULL_DEMAND = 1.0 / 3;
  private static final long SHORTEST_PAUSE = 1 << 20;
  private static final long LONGEST_PAUSE = 1 << 25;

  private long elements;
  private long groups;
  private long pauseLeft;
  private long nextPause = SHORTEST_PAUSE;

  boolean isHashing() {
    return pauseLeft <= 0;
  }

  /** Notes that a batch has started so many groups. */
  void count(int batchElements, int newGroups) {
    if (!isHashing()) {
      pauseLeft -= batchElements;
      return;
    }
    elements += batchElements;
    groups += newGroups;
    double demand = FULL_DEMAND * Math.min(elements, FULL_TRIAL) / FULL_TRIAL;
    if (elements >= SHORTEST_TRIAL && elements - groups < demand * elements) {
      pauseLeft = nextPause;
      nextPause = Math.min(2 * nextPause, LONGEST_PAUSE);
      restart();
    }
  }

  /** Notes that the table is empty again, after which an old success need not count. */
  void emptied() {
    if (elements >= FULL_TRIAL) {
      nextPause = SHORTEST_PAUSE;
      restart();
    }
  }

  private void restart() {
    elements = 0;
    groups = 0;
  }
}
