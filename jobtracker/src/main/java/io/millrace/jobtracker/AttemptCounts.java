package io.millrace.jobtracker;

import io.millrace.core.graph.TaskInput;
import io.millrace.core.tracker.AttemptOutcome;
import io.millrace.core.tracker.JobStatus;

/** How many attempts of one stage were launched, where, and how they ended. */
final class AttemptCounts {
  private int running;
  private int launched;
  private int failed;
  private int killed;
  private int hostLocal;
  private int rackLocal;
  private long slotMillis;

  void launched(TaskInput input, LiveWorker worker) {
    running++;
    launched++;
    if (input.hosts().contains(worker.host())) {
      hostLocal++;
    } else if (input.racks().contains(worker.rack())) {
      rackLocal++;
    }
  }

  int launched() {
    return launched;
  }

  void ended(AttemptOutcome outcome) {
    running--;
    slotMillis += outcome.runMillis();
    if (outcome.result() == AttemptOutcome.Result.FAILED) {
      failed++;
    } else if (outcome.result() == AttemptOutcome.Result.KILLED) {
      killed++;
    }
  }

  /** An attempt that had succeeded counts as killed once its task must run again. */
  void revoked() {
    killed++;
  }

  JobStatus.StageStatus status(float progress) {
    return new JobStatus.StageStatus(
        progress, running, launched, failed, killed, hostLocal, rackLocal, slotMillis);
  }
}
