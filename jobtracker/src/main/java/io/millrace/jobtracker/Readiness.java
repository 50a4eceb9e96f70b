package io.millrace.jobtracker;

/** How much a task could do if it had a slot. */
enum Readiness {
  /** All of its work: it has no producers, or they have finished. */
  READY,
  /** Read along with producers that still run. It gets only a slot that no ready task needs. */
  EARLY,
  /** Nothing yet. */
  BLOCKED
}
