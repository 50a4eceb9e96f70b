package io.millrace.core.tracker;

import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Payload;
import io.millrace.core.graph.Program;
import io.millrace.core.graph.WiredStage;
import java.util.List;

/** What the jobtracker tells a tasktracker, which obeys in the order sent. */
public sealed interface Command {
  /** The job that it concerns. */
  String jobId();

  /** Comes once, before anything else about the job. */
  record OpenJob(JobSpec job) implements Command {
    @Override
    public String jobId() {
      return job.id();
    }
  }

  /** A stage of a growing job, whose first graph comes this way too. */
  record AddStage(String job, WiredStage stage) implements Command {
    @Override
    public String jobId() {
      return job;
    }
  }

  /** The stage will neither run nor be read again, so its pages and files can go. */
  record ForgetStage(String job, int stage) implements Command {
    @Override
    public String jobId() {
      return job;
    }
  }

  /** Comes before each lifecycle step of a growing job, and names what the client still holds. */
  record ListHeld(String job, List<Program> programs) implements Command {
    @Override
    public String jobId() {
      return job;
    }
  }

  /**
   * Takes a slot until exactly one {@link Report.Ended} gives it back.
   *
   * @param digests whether to report a digest of the attempt's outputs
   * @param formerCommitters the numbers of the task's attempts that had permission to commit
   */
  record Launch(AttemptId attempt, Payload input, boolean digests, List<Integer> formerCommitters)
      implements Command {
    public Launch(AttemptId attempt, Payload input) {
      this(attempt, input, false, List.of());
    }

    @Override
    public String jobId() {
      return attempt.job();
    }
  }

  /**
   * News of a stage's tasks, for a tasktracker that runs consumers of that stage. The tasktracker
   * keeps it for all such consumers, present and future. Before it replaces an entry, the
   * jobtracker kills the consumers that read it, unless the new one is finished and has the same
   * records.
   */
  record UpdateProducers(String job, int stage, List<Producer> producers) implements Command {
    @Override
    public String jobId() {
      return job;
    }
  }

  /** The answer to {@link Report.CommitRequested}. A refusal is a {@link Kill}. */
  record GrantCommit(AttemptId attempt) implements Command {
    @Override
    public String jobId() {
      return attempt.job();
    }
  }

  /** Stops an attempt. Its slot stays taken until it reports its end, whichever end that is. */
  record Kill(AttemptId attempt) implements Command {
    @Override
    public String jobId() {
      return attempt.job();
    }
  }

  /** No consumer will read this pipelined output again, unless its producers run again first. */
  record ReleaseOutput(String job, int output) implements Command {
    @Override
    public String jobId() {
      return job;
    }
  }

  /** Drops all that is kept for the job, which has no attempt left. Answered by a report. */
  record CloseJob(String job) implements Command {
    @Override
    public String jobId() {
      return job;
    }
  }
}
