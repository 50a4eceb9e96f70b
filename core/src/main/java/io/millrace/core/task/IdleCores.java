package io.millrace.core.task;

/** Lends a running task the cores that no other task is using. Never for the user's code. */
public interface IdleCores {
  /** Lends nothing. */
  IdleCores NONE = work -> false;

  /** Starts {@code work} on another thread if a core is idle now, and says whether it did. */
  boolean tryRun(Runnable work);
}
