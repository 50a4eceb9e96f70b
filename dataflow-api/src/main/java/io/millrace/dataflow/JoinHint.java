package io.millrace.dataflow;

/** How a dataset takes part in its next join, whatever the sizes turn out to be. */
public enum JoinHint {
  /**
   * Every task gets all of it, and the other input is not shuffled. Not for a side that an outer
   * join keeps whole, nor for the left side of a semi-join or anti-join.
   */
  BROADCAST,
  /** Both are partitioned, and this one goes in the hash table. */
  HASH,
  /** As {@link #HASH}, but a skewed partition is not split, so the result stays partitioned. */
  HASH_WITHOUT_SPLITTING,
  /** Both are partitioned and sorted. */
  MERGE
}
