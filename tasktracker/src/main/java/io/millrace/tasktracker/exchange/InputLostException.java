package io.millrace.tasktracker.exchange;

import io.millrace.core.tracker.AttemptId;
import java.io.IOException;

/** A finished producer's pages cannot be read, so it has to run again. */
public final class InputLostException extends IOException {
  private static final long serialVersionUID = 1;

  private final transient AttemptId producer;

  InputLostException(AttemptId producer, IOException cause) {
    super("The output of " + producer + " is lost: " + cause.getMessage(), cause);
    this.producer = producer;
  }

  public AttemptId producer() {
    return producer;
  }
}
