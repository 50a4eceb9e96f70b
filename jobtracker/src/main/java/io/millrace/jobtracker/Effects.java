package io.millrace.jobtracker;

import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.JobStatus;

/** All that the {@link Scheduler} asks of the world. No method may block or call back. */
interface Effects {
  /** Commands to one worker must arrive in the order sent. */
  void send(String workerId, Command command);

  /** Asks for a {@link Scheduler#wake}. Only the earliest open request needs to be kept. */
  void wakeAt(long millis);

  void jobEnded(JobStatus status);

  /** A worker that was being drained is no longer used, and may go. */
  void drained(String workerId);
}
