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
  private int successes;
  private long successMillis;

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

  /** The attempts that ran at the time count as killed. */
  void restore(JobStatus.StageStatus saved) {
    launched = saved.launched();
    failed = saved.failed();
    killed = saved.killed() + saved.running();
    hostLocal = saved.hostLocal();
    rackLocal = saved.rackLocal();
    slotMillis = saved.slotMillis();
  }

  /** Notes how long a success took once it had no producer to wait for. */
  void timed(long millis) {
    successes++;
    successMillis += millis;
  }

  boolean hasSuccesses() {
    return successes > 0;
  }

  long typicalMillis() {
    return successMillis / successes;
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
