package io.millrace.jobtracker;

import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.JobStatus;
import io.millrace.jobtracker.journal.Entry;
import io.millrace.jobtracker.journal.Phase;
import org.jspecify.annotations.Nullable;

/** Where a job is on its way from setup to commit or abort, and what is known of its outcome. */
final class JobPhases {
  /** How often a step that is safe to repeat may lose its worker. */
  private static final int MAX_STEP_TRIES = 4;

  private static final String UNKNOWN_OUTCOME = "The outcome of the job's commit is unknown. ";

  private final Runnable onChange;
  private Phase phase = Phase.SETUP;
  private JobStatus.State verdict = JobStatus.State.SUCCEEDED;
  private String failure = "";
  private boolean setupStarted;
  private int stepTries;

  JobPhases(Runnable onChange) {
    this.onChange = onChange;
  }

  Phase phase() {
    return phase;
  }

  JobStatus.State verdict() {
    return verdict;
  }

  String failure() {
    return failure;
  }

  boolean setupStarted() {
    return setupStarted;
  }

  void enter(Phase next) {
    phase = next;
    stepTries = 0;
    onChange.run();
  }

  /** The first cause wins, and a commit that has begun decides for itself. */
  boolean stop(JobStatus.State state, String cause) {
    boolean stoppable = phase.compareTo(Phase.COMMIT) <= 0 && !isCommitting();
    if (stoppable) {
      decide(Phase.STOPPING, state, cause);
    }
    return stoppable;
  }

  void abandon(String cause) {
    if (phase.compareTo(Phase.COMMIT) <= 0) {
      decide(Phase.ENDED, JobStatus.State.FAILED, (isCommitting() ? UNKNOWN_OUTCOME : "") + cause);
    }
  }

  /** The stage of the step that this phase consists of, or null if it has none. */
  @Nullable Integer step() {
    return switch (phase) {
      case SETUP -> AttemptId.SETUP_STAGE;
      case COMMIT -> AttemptId.COMMIT_STAGE;
      case CONFIRM -> AttemptId.CONFIRM_STAGE;
      case ABORT ->
          verdict == JobStatus.State.KILLED
              ? AttemptId.ABORT_KILLED_STAGE
              : AttemptId.ABORT_FAILED_STAGE;
      default -> null;
    };
  }

  /** Returns how many attempts the step had before. */
  int startStep() {
    setupStarted = true;
    onChange.run();
    return stepTries++;
  }

  void stepSucceeded() {
    switch (phase) {
      case SETUP -> enter(Phase.STAGES);
      case COMMIT, CONFIRM -> decide(Phase.CLOSING, JobStatus.State.SUCCEEDED, "");
      case ABORT -> enter(Phase.CLOSING);
      default -> {}
    }
  }

  void stepFailed(String problem) {
    switch (phase) {
      case SETUP, COMMIT -> {
        String step = phase == Phase.SETUP ? "setup" : "commit";
        decide(Phase.STOPPING, JobStatus.State.FAILED, "The job's " + step + " failed: " + problem);
      }
      case CONFIRM -> enter(Phase.ABORT);
      case ABORT -> closeUntidily("The job's abort failed too: " + problem);
      default -> {}
    }
  }

  /** Nobody knows how far the step got. Only a commit cannot be repeated. */
  void stepLost(String cause) {
    if (isCommitting()) {
      decide(Phase.CONFIRM, JobStatus.State.FAILED, UNKNOWN_OUTCOME + cause);
    } else if (stepTries >= MAX_STEP_TRIES) {
      stepFailed(cause);
    }
  }

  void closeUntidily(String why) {
    decide(Phase.CLOSING, verdict, failure + "\n" + why);
  }

  Entry.Standing save() {
    return new Entry.Standing(phase, verdict, failure, setupStarted, stepTries);
  }

  void restore(Entry.Standing saved) {
    decide(saved.phase(), saved.verdict(), saved.failure());
    setupStarted = saved.setupStarted();
    stepTries = isCommitting(saved.stepTries()) ? 1 : 0;
    stepLost("The jobtracker was restarted meanwhile");
  }

  private boolean isCommitting() {
    return isCommitting(stepTries);
  }

  private boolean isCommitting(int tries) {
    return phase == Phase.COMMIT && tries > 0;
  }

  private void decide(Phase next, JobStatus.State state, String cause) {
    verdict = state;
    failure = cause;
    enter(next);
  }
}
