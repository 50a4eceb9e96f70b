package io.millrace.core.task;

/** An attempt's own page, in memory or on disk, that can be read any number of times. */
public interface KeptPage {
  PageLease lease();

  /** Gives the page up. A lease that has pinned it stays good until it is released. */
  void drop();
}
