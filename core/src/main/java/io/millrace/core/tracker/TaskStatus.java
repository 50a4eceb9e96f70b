package io.millrace.core.tracker;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A task at one moment.
 *
 * @param status the words of its latest attempt
 * @param diagnostics of each attempt that failed
 * @param counters of the attempt that succeeded, or else of the one that runs
 * @param attempt the attempt that succeeded or runs
 */
public record TaskStatus(
    State state,
    float progress,
    String status,
    long startMillis,
    long finishMillis,
    List<String> diagnostics,
    List<Counter> counters,
    @Nullable AttemptId attempt) {
  /** Where the task stands. */
  public enum State {
    PENDING,
    RUNNING,
    SUCCEEDED,
    FAILED,
    KILLED
  }
}
