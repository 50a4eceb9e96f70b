package io.millrace.core.tracker;

import io.millrace.core.graph.JobSpec;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The jobtracker as a client sees it. Safe for many threads. An unknown job has empty lists. */
public interface JobTracker {
  /**
   * Accepts a job and returns at once.
   *
   * @throws IOException if its id is taken, or a live job writes one of its outputs
   */
  JobStatus submit(JobSpec job) throws IOException, InterruptedException;

  /** The job's status as soon as it has ended or the wait is over; null for an unknown job. */
  @Nullable JobStatus awaitEnd(String job, Duration wait) throws IOException, InterruptedException;

  List<JobStatus> jobs() throws IOException, InterruptedException;

  /** The sum over each task's successful attempt, or its running one while it has none. */
  List<Counter> counters(String job) throws IOException, InterruptedException;

  List<TaskStatus> tasks(String job, int stage) throws IOException, InterruptedException;

  /** At most {@code limit} outcomes in the order they happened, skipping the first {@code from}. */
  List<AttemptOutcome> outcomes(String job, int from, int limit)
      throws IOException, InterruptedException;

  List<Worker> workers() throws IOException, InterruptedException;

  /** Starts to stop a job, unless it is already committing or has ended. */
  void kill(String job, String reason) throws IOException, InterruptedException;

  /**
   * Stops a running attempt, and says whether there was one.
   *
   * @param countAsFailure whether it uses up one of the task's attempts
   */
  boolean kill(AttemptId attempt, boolean countAsFailure) throws IOException, InterruptedException;
}
