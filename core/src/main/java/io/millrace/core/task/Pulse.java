package io.millrace.core.task;

import org.jspecify.annotations.Nullable;

/**
 * An attempt's sign of life, and the place where it learns that it must stop. A beat usually costs
 * one read, so loops can afford one for each record.
 */
public final class Pulse {
  private volatile boolean needsAttention;
  private boolean stopped;
  private @Nullable Throwable cause;

  /**
   * Shows that the attempt is working.
   *
   * @throws AttemptStoppedException if it must not go on
   */
  public void beat() {
    if (needsAttention && !answer()) {
      throw new AttemptStoppedException();
    }
  }

  /** Shows that the attempt is working, from code that must also run while it is cleaned up. */
  public void touch() {
    if (needsAttention) {
      answer();
    }
  }

  private synchronized boolean answer() {
    needsAttention = stopped;
    return !stopped;
  }

  /** Whether there was a beat since the previous call. */
  public synchronized boolean check() {
    boolean beaten = !needsAttention;
    needsAttention = true;
    return beaten;
  }

  /**
   * Dooms the attempt, even if the user's code swallows every exception. The first call counts.
   *
   * @param failure what went wrong, or null if the attempt is killed
   */
  public synchronized void stop(@Nullable Throwable failure) {
    if (!stopped) {
      stopped = true;
      needsAttention = true;
      cause = failure;
    }
  }

  public synchronized boolean isStopped() {
    return stopped;
  }

  /** What the first {@link #stop} was given. */
  public synchronized @Nullable Throwable failure() {
    return cause;
  }
}
