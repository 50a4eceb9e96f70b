package io.millrace.jobtracker;

import io.millrace.core.tracker.AttemptOutcome;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What has befallen a job's tasks: the outcomes of attempts, and the first fatal failure. */
final class JobLog {
  private final List<AttemptOutcome> outcomes = new ArrayList<>();
  private @Nullable String failure;

  void ended(StageRun stage, Attempt attempt, AttemptOutcome.Result result, String why, long now) {
    AttemptOutcome outcome =
        new AttemptOutcome(
            attempt.id, result, attempt.worker.host(), now - attempt.startMillis, why);
    outcomes.add(outcome);
    stage.counts.ended(outcome);
  }

  /** Gives an attempt that had succeeded a second outcome, which says why its task runs again. */
  void revoked(StageRun stage, Attempt attempt, String why) {
    outcomes.add(
        new AttemptOutcome(
            attempt.id, AttemptOutcome.Result.KILLED, attempt.worker.host(), 0, why));
    stage.counts.revoked();
  }

  void failJob(String cause) {
    if (failure == null) {
      failure = cause;
    }
  }

  @Nullable String failure() {
    return failure;
  }

  List<AttemptOutcome> outcomes() {
    return outcomes;
  }
}
