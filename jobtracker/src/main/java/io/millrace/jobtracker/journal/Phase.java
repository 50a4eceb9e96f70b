package io.millrace.jobtracker.journal;

/** A job's phases, in the order in which they can occur. */
public enum Phase {
  SETUP,
  STAGES,
  COMMIT,
  /** Asks whether a commit that was lost from sight has completed. */
  CONFIRM,
  /** Waits for killed attempts to end. */
  STOPPING,
  ABORT,
  /** Waits for workers to drop the job's files. */
  CLOSING,
  ENDED
}
