package io.millrace.core.graph;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * How much failure a stage puts up with.
 *
 * @param maxAttempts failed attempts that make a task fail; killed attempts are free
 * @param toleratedTasks failed tasks that the job survives, without their output
 * @param timeoutMillis time without a sign of life that fails an attempt, or 0 for no limit
 * @param speculative whether a task that is slow gets a second attempt on another worker
 */
public record FailurePolicy(
    int maxAttempts, int toleratedTasks, long timeoutMillis, boolean speculative) {
  public static final FailurePolicy DEFAULT = new FailurePolicy(4, 0, 600_000);

  public FailurePolicy {
    checkArgument(maxAttempts >= 1, "A task needs at least one attempt, not %s", maxAttempts);
  }

  public FailurePolicy(int maxAttempts, int toleratedTasks, long timeoutMillis) {
    this(maxAttempts, toleratedTasks, timeoutMillis, false);
  }
}
