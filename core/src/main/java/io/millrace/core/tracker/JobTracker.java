package io.millrace.core.tracker;

import io.millrace.core.graph.Extension;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Payload;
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

  /**
   * Adds stages to a growing job, which runs them and holds their outputs and results. A repeated
   * extension does nothing, nor does this or any of the next calls once the job is ending.
   *
   * @throws IOException if the job is unknown, static or sealed, or the stages do not fit it
   */
  void extend(String job, Extension more) throws IOException, InterruptedException;

  /**
   * Each task's result, at one moment at which all these held stages are finished. Tasks that were
   * withdrawn or have lost their pages run again first.
   *
   * @return null if the wait is over or the job has ended
   * @throws IOException if a stage is unknown or released
   */
  @Nullable List<List<Payload>> awaitResults(String job, List<Integer> stages, Duration wait)
      throws IOException, InterruptedException;

  /** Gives up stages: no later extension reads them, and they run only for their readers. */
  void release(String job, List<Integer> stages) throws IOException, InterruptedException;

  /**
   * Replaces the output directories of a growing job.
   *
   * @throws IOException if another live job has one of them
   */
  void claim(String job, List<String> directories) throws IOException, InterruptedException;

  /** Releases all stages of a growing job, which then commits and ends. */
  void seal(String job) throws IOException, InterruptedException;

  /** The job's status as soon as it has ended or the wait is over; null for an unknown job. */
  @Nullable JobStatus awaitEnd(String job, Duration wait) throws IOException, InterruptedException;

  List<JobStatus> jobs() throws IOException, InterruptedException;

  /** The sum over each task's successful attempt, or its running one while it has none. */
  List<Counter> counters(String job) throws IOException, InterruptedException;

  /** Empty for a stage that a growing job has forgotten. */
  List<TaskStatus> tasks(String job, int stage) throws IOException, InterruptedException;

  /**
   * At most {@code limit} outcomes in the order they happened, skipping the first {@code from}. A
   * growing job drops its oldest ones in time.
   */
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
