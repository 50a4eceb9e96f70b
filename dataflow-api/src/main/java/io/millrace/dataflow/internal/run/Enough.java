package io.millrace.dataflow.internal.run;

/** Unwinds a task whose limit has been reached, so that it reads no further. */
public final class Enough extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Enough() {
    super("No more elements are needed", null, false, false);
  }
}
