package io.millrace.jobtracker.journal;

import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Payload;
import io.millrace.core.graph.TaskInput;
import io.millrace.core.graph.WiredStage;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.AttemptOutcome;
import io.millrace.core.tracker.Counter;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.TaskStatus;
import java.util.List;

/**
 * One fact about a job. A later state of a job, stage or task replaces an earlier one.
 *
 * <p>These records, and all that they contain, are a stored format: see {@link Codec#stored} for
 * the changes that keep old journals readable.
 */
public sealed interface Entry {
  /** The first entry of a live job. */
  record Submitted(JobSpec spec, long startMillis) implements Entry {}

  /**
   * What changes about a job as a whole.
   *
   * @param endOfNumbers above the number of every attempt that may have been launched
   */
  record JobState(
      String job,
      Standing standing,
      List<String> outputs,
      boolean sealed,
      int endOfNumbers,
      int outputCount,
      int edgeCount)
      implements Entry {}

  /**
   * How far a job has come.
   *
   * @param stepTries how many attempts the step of this phase has had
   */
  record Standing(
      Phase phase, JobStatus.State verdict, String failure, boolean setupStarted, int stepTries) {}

  /** What never changes about a stage. */
  record StageAdded(String job, String name, WiredStage wiring, List<TaskInput> tasks)
      implements Entry {}

  /** What does. */
  record StageState(
      String job,
      int stage,
      JobStatus.StageStatus status,
      boolean held,
      boolean finishedOnce,
      boolean severed)
      implements Entry {}

  /**
   * All that is left of a stage.
   *
   * @param counters the sum over all forgotten stages
   */
  record Forgotten(String job, int stage, JobStatus.StageStatus status, List<Counter> counters)
      implements Entry {}

  /** What a task has given its consumers. */
  enum Yield {
    NOTHING,
    SUCCEEDED,
    /** Pages that are gone, but whose readers still count. */
    RETRACTED,
    SKIPPED
  }

  /**
   * A task that has had an attempt.
   *
   * @param attempt the one whose yield it is, or else the latest
   * @param committers the numbers of the attempts that were given permission to commit
   */
  record TaskState(
      AttemptId attempt,
      Yield yield,
      long digest,
      String status,
      long startMillis,
      long finishMillis,
      List<Counter> counters,
      Payload result,
      List<String> failures,
      List<Integer> committers,
      boolean committedForGood)
      implements Entry {}

  /** The next line of a job's log. */
  record Logged(AttemptOutcome outcome) implements Entry {}

  /**
   * Replaces all other entries of a job.
   *
   * @param stages may be empty to save room
   * @param otherCounters the sum over the tasks that are not listed
   */
  record Ended(
      JobStatus status,
      List<List<TaskStatus>> stages,
      List<Counter> otherCounters,
      List<AttemptOutcome> outcomes)
      implements Entry {}
}
