package io.millrace.jobtracker;

/** The reasons for which a stage runs, and for which it is kept. */
final class StageHold {
  private final boolean growing;

  /** Until the client releases it. The stages of a static job are never released. */
  boolean held = true;

  /** From when the client asks for its results until it gets them. */
  boolean awaited;

  boolean finishedOnce;

  /** Whether it can never run again, since its input is forgotten or has changed. */
  boolean severed;

  /** The edges that lead from it to a stage that {@link #leans}. */
  int dependents;

  /** Whether it may have to run again, and so keeps its producers from being forgotten. */
  boolean leans;

  StageHold(boolean growing) {
    this.growing = growing;
  }

  /** Whether all its tasks must be complete, even if nobody reads them. */
  boolean wantsAllTasks() {
    return held && (!growing || !finishedOnce || awaited);
  }

  /** Whether edges may yet be added to its outputs. */
  boolean expectsReaders() {
    return growing && held;
  }
}
