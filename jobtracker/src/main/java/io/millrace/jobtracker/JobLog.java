package io.millrace.jobtracker;

import io.millrace.core.tracker.AttemptOutcome;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What has befallen a job's tasks: the outcomes of attempts, and the first fatal failure. */
final class JobLog {
  /** A growing job may live for months, so it keeps between one and two times this many. */
  static final int LATEST_OUTCOMES = 10_000;

  private final List<AttemptOutcome> outcomes = new ArrayList<>();
  private final boolean growing;
  private final Surroundings world;
  private @Nullable String failure;

  JobLog(boolean growing, Surroundings world) {
    this.growing = growing;
    this.world = world;
  }

  void ended(StageRun stage, Attempt attempt, AttemptOutcome.Result result, String why) {
    long now = world.now();
    stage.counts.ended(log(stage, attempt, result, now - attempt.startMillis, why));
    if (result == AttemptOutcome.Result.SUCCEEDED) {
      stage.counts.timed(now - attempt.readyMillis);
    }
  }

  /** Gives an attempt that had succeeded a second outcome, which says why its task runs again. */
  void revoked(StageRun stage, Attempt attempt, String why) {
    log(stage, attempt, AttemptOutcome.Result.KILLED, 0, why);
    stage.counts.revoked();
  }

  private AttemptOutcome log(
      StageRun stage, Attempt attempt, AttemptOutcome.Result result, long millis, String why) {
    AttemptOutcome outcome =
        new AttemptOutcome(attempt.id, result, attempt.worker.host(), millis, why);
    add(outcome);
    world.ledger().logged(outcome);
    stage.save(stage.taskOf(attempt));
    return outcome;
  }

  void add(AttemptOutcome outcome) {
    if (growing && outcomes.size() == 2 * LATEST_OUTCOMES) {
      outcomes.subList(0, LATEST_OUTCOMES).clear();
    }
    outcomes.add(outcome);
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
