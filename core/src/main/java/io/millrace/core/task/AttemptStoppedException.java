package io.millrace.core.task;

/** Unwinds an attempt that was killed, or whose failure is already known. */
public final class AttemptStoppedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public AttemptStoppedException() {
    super("This attempt has been stopped");
  }
}
