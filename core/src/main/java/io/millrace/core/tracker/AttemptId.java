package io.millrace.core.tracker;

/**
 * One try at one task. The steps of a job's lifecycle are task 0 of the negative stages.
 *
 * @param number counts from 0 within the task, killed attempts included, and skips ahead when the
 *     jobtracker restarts
 */
public record AttemptId(String job, int stage, int task, int number) {
  public static final int SETUP_STAGE = -1;
  public static final int COMMIT_STAGE = -2;
  public static final int ABORT_FAILED_STAGE = -3;
  public static final int ABORT_KILLED_STAGE = -4;
  public static final int CONFIRM_STAGE = -5;

  public boolean isLifecycle() {
    return stage < 0;
  }

  // A record's generated methods are linked on first use, which slows every start.
  @Override
  public boolean equals(Object other) {
    return other instanceof AttemptId id
        && task == id.task
        && stage == id.stage
        && number == id.number
        && job.equals(id.job);
  }

  @Override
  public int hashCode() {
    return ((job.hashCode() * 31 + stage) * 31 + number) * 1_000_003 + task;
  }

  @Override
  public String toString() {
    return job + "_s" + stage + "_t" + task + "_a" + number;
  }
}
