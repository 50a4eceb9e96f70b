package io.millrace.core.task;

/** A failure that another attempt cannot make good, so that the job fails at once. */
public final class FatalTaskException extends Exception {
  private static final long serialVersionUID = 1;

  public FatalTaskException(String message, Throwable cause) {
    super(message, cause);
  }
}
