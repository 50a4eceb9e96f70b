package io.millrace.cluster.rpc;

import java.io.IOException;

/** No answer came. The call may or may not have taken effect. */
public final class UnreachableException extends IOException {
  private static final long serialVersionUID = 1;

  public UnreachableException(String message, Throwable cause) {
    super(message, cause);
  }
}
