package io.millrace.core.tracker;

/**
 * How an attempt of a stage's task ended.
 *
 * @param diagnostics why it failed or was killed; otherwise empty
 */
public record AttemptOutcome(
    AttemptId attempt, Result result, String host, long runMillis, String diagnostics) {
  /** The ways to end. */
  public enum Result {
    SUCCEEDED,
    FAILED,
    KILLED
  }
}
