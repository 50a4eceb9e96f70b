package io.millrace.core.task;

import io.millrace.core.tracker.Counter;
import java.util.List;

/** Tells how an attempt is doing. Called from other threads, so it never runs the user's code. */
public interface TaskObserver {
  /** From 0 to 1. */
  default float fraction() {
    return 0;
  }

  default String status() {
    return "";
  }

  default List<Counter> counters() {
    return List.of();
  }

  /** The attempt's name as its user knows it, and where in its input it is. */
  String whereabouts();
}
