package io.millrace.core.graph;

/** How far a job's attempts are kept from each other and from the driver. */
public enum Isolation {
  /** Threads that use the driver's classes, static fields included. */
  SHARED,
  /** Threads, with a class loader for each slot. */
  LOADER,
  /** Tasktracker processes of one slot that serve this job alone. */
  PROCESS,
  /**
   * The same on a standalone cluster, whose jobtracker turns {@link #PROCESS} into this. Each
   * tasktracker starts the processes itself, in its own slots.
   */
  CHILD_PROCESS
}
