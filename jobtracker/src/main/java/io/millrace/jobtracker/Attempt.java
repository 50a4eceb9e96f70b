package io.millrace.jobtracker;

import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Report;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One launch of a task or of a lifecycle step. */
final class Attempt {
  final AttemptId id;
  final Job job;
  final LiveWorker worker;
  final long startMillis;

  /** The latest word from the attempt; once it has succeeded, the final one. */
  Report.Progress progress;

  /** The {@link Task#inputVersion} that it reads. */
  int inputVersion;

  /** How many attempts its stage had launched before it. */
  int ordinal;

  /** Since when it has not had to wait for a producer. */
  long readyMillis;

  /** Of its outputs, once it has succeeded. */
  long digest = Report.Succeeded.NO_DIGEST;

  /** The worker that could not read its output, and was not believed. */
  @Nullable LiveWorker accuser;

  /** Whether it runs beside its task's attempt: as a twin, or because it has lost to one. */
  boolean spare;

  boolean hadTwin;
  boolean askedToCommit;
  boolean holdsCommit;

  /** Whether a later attempt can take back what it commits. */
  boolean replaceable = true;

  private @Nullable Stop stop;

  /** Why an attempt was told to stop, and what that costs its task. */
  record Stop(String reason, Charge charge) {}

  /** Whether the end of a stopped attempt counts as a failure. */
  enum Charge {
    NEVER,
    IF_IT_FAILS,
    ALWAYS
  }

  Attempt(AttemptId id, Job job, LiveWorker worker, long startMillis) {
    this.id = id;
    this.job = job;
    this.worker = worker;
    this.startMillis = startMillis;
    this.readyMillis = startMillis;
    this.progress = new Report.Progress(id, 0, "", List.of());
  }

  /** Only the first call counts. */
  void kill(String reason, Charge charge) {
    if (stop == null) {
      stop = new Stop(reason, charge);
      worker.pool.stopping.add(this);
      worker.send(new Command.Kill(id));
    }
  }

  @Nullable Stop stop() {
    return stop;
  }

  void grantCommit() {
    holdsCommit = true;
    worker.pool.world.ledger().demandSync();
    worker.send(new Command.GrantCommit(id));
  }
}
