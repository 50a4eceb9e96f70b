package io.millrace.core.task;

/** A failure that another attempt cannot make good, so that the job fails at once. */
public final class FatalTaskException extends Exception {
  private static final long serialVersionUID = 1;

  /** For bad input, where the message says all and a stack would only hide it. */
  public FatalTaskException(String message) {
    super(message);
  }

  public FatalTaskException(String message, Throwable cause) {
    super(message, cause);
  }
}
