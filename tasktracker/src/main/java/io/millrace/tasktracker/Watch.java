package io.millrace.tasktracker;

import io.millrace.core.graph.FailurePolicy;
import io.millrace.core.task.TaskObserver;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Report;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Looks at a running attempt now and then: is it alive, and if it was stopped, did it stop? */
final class Watch {
  private static final long GRACE_MILLIS = 5_000;

  private final Attempt attempt;
  private final long timeoutMillis;
  private long aliveAt = now();
  private boolean seenStopped;

  Watch(Attempt attempt) {
    this.attempt = attempt;
    AttemptContext context = attempt.context();
    FailurePolicy policy = context.attempt().isLifecycle() ? null : context.stage().failurePolicy();
    // Committing a large job may take hours without a sign of life.
    timeoutMillis = policy == null ? 0 : policy.timeoutMillis();
  }

  Attempt attempt() {
    return attempt;
  }

  /** Fails an attempt that has been silent for too long, and says whether to give its thread up. */
  boolean isStuck() {
    AttemptContext context = attempt.context();
    if (context.pulse().isStopped()) {
      if (!seenStopped) {
        seenStopped = true;
        aliveAt = now();
      }
      // Once its end is known only the engine's own cleaning up is left, however long that takes.
      return !attempt.isDecided() && now() - aliveAt > GRACE_MILLIS;
    }
    if (context.pulse().check() || context.isWaiting()) {
      aliveAt = now();
    } else if (timeoutMillis > 0 && now() - aliveAt > timeoutMillis) {
      TimeoutException silence =
          new TimeoutException(
              "Timed out after "
                  + timeoutMillis / 1000.0
                  + " s without reading, writing or reporting progress (mapreduce.task.timeout)");
      silence.setStackTrace(attempt.stack());
      attempt.stop(silence);
    }
    return false;
  }

  /** Kills the attempt. A commit that has begun is safer finished than cut off. */
  void kill() {
    if (!attempt.context().mayCommit()) {
      attempt.stop(null);
    }
  }

  Report.Progress progress() {
    TaskObserver observer = attempt.context().observer();
    return new Report.Progress(
        attempt.context().attempt(), observer.fraction(), observer.status(), observer.counters());
  }

  /** The report for an attempt whose thread goes on, and may yet publish if it had permission. */
  Report.Ended abandonment() {
    AttemptId id = attempt.context().attempt();
    Report.Ended end = attempt.ending(null);
    return attempt.context().mayCommit() && end instanceof Report.Failed failed
        ? new Report.Failed(id, failed.diagnostics(), true)
        : end;
  }

  private static long now() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }
}
