package io.millrace.core.tracker;

import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Payload;
import java.util.List;

/** What the jobtracker tells a tasktracker, which obeys in the order sent. */
public sealed interface Command {
  /** Comes once, before anything else about the job. */
  record OpenJob(JobSpec job) implements Command {}

  /** Takes a slot until exactly one {@link Report.Ended} gives it back. */
  record Launch(AttemptId attempt, Payload input) implements Command {}

  /**
   * News of a stage's tasks, for a tasktracker that runs consumers of that stage. The tasktracker
   * keeps it for all such consumers, present and future. Before it replaces a running or finished
   * entry by anything but that attempt's finish, the jobtracker kills the consumers that run.
   */
  record UpdateProducers(String job, int stage, List<Producer> producers) implements Command {}

  /** The answer to {@link Report.CommitRequested}. A refusal is a {@link Kill}. */
  record GrantCommit(AttemptId attempt) implements Command {}

  /** Stops an attempt. Its slot stays taken until it reports its end, whichever end that is. */
  record Kill(AttemptId attempt) implements Command {}

  /** No consumer will read this edge again, unless its producers run again first. */
  record ReleaseEdge(String job, int edge) implements Command {}

  /** Drops all that is kept for the job, which has no attempt left. Answered by a report. */
  record CloseJob(String job) implements Command {}
}
