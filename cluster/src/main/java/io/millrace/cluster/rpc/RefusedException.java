package io.millrace.cluster.rpc;

import java.io.IOException;

/** The other side has said no, so that asking again is of no use. */
public final class RefusedException extends IOException {
  private static final long serialVersionUID = 1;

  public RefusedException(String message) {
    super(message);
  }
}
