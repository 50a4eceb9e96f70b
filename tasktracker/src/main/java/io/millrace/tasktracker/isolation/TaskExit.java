package io.millrace.tasktracker.isolation;

/** Thrown in place of ending the JVM when task code calls {@code System.exit} or the like. */
public final class TaskExit extends Error {
  private static final long serialVersionUID = 1;

  private final int status;

  public TaskExit(String method, int status) {
    super("The task called " + method + "(" + status + ")");
    this.status = status;
  }

  public int status() {
    return status;
  }
}
