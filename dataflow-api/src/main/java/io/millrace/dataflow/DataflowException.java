package io.millrace.dataflow;

import org.jspecify.annotations.Nullable;

/**
 * A program that cannot run, or input that cannot be processed. The message names the cause and the
 * place. A task that throws one is not tried again.
 */
public class DataflowException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public DataflowException(String message) {
    super(message);
  }

  public DataflowException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
