package io.millrace.jobtracker;

import org.jspecify.annotations.Nullable;

/**
 * Pairs one stage's pending tasks with free workers, as near to their input as may be. A task
 * passes up a free slot only for a short time, and only if a better worker exists.
 */
final class Placement {
  /** How long slots stay idle before tasks settle for their rack, and as long again for any. */
  static final long DELAY_MILLIS = 500;

  private static final long NOT_WAITING = Long.MAX_VALUE;

  /** A task and where to run it. */
  record Choice(Task task, LiveWorker worker) {}

  private final StageRun stage;
  private final WorkerPool pool;
  private final Effects effects;
  private long waitingSince = NOT_WAITING;

  Placement(StageRun stage, WorkerPool pool, Effects effects) {
    this.stage = stage;
    this.pool = pool;
    this.effects = effects;
  }

  /** Needs a pending task and a free slot. Returns null to wait, having asked to be woken. */
  @Nullable Choice choose(long now) {
    Choice choice = onHost();
    if (choice != null) {
      // While other slots idle, a stream of short local tasks must not prolong their wait.
      if (pool.freeWorkers().size() == 1) {
        waitingSince = NOT_WAITING;
      }
    } else {
      choice = offHost(now);
    }
    if (choice != null && stage.pending.size() == 1) {
      waitingSince = NOT_WAITING;
    }
    return choice;
  }

  private @Nullable Choice onHost() {
    if (stage.pending.anyNamesAPlace()) {
      for (LiveWorker worker : pool.freeWorkers()) {
        Task task = stage.pending.firstOnHost(worker.host());
        if (task != null) {
          return new Choice(task, worker);
        }
      }
    }
    return null;
  }

  private @Nullable Choice offHost(long now) {
    PendingTasks pending = stage.pending;
    long delaysPassed = Math.max(0, now - waitingSince) / DELAY_MILLIS;
    if (pending.anyNamesAPlace()) {
      for (LiveWorker worker : pool.freeWorkers()) {
        Task task =
            delaysPassed >= 1
                ? pending.firstInRack(worker.rack())
                : pending.firstWithNoBetterThan(worker.rack());
        if (task != null) {
          return new Choice(task, worker);
        }
      }
    }
    Task task = delaysPassed >= 2 ? pending.first() : pending.firstWithNoNearWorker();
    if (task != null) {
      return new Choice(task, nearestToProducers());
    }
    waitingSince = Math.min(waitingSince, now);
    effects.wakeAt(waitingSince + (delaysPassed + 1) * DELAY_MILLIS);
    return null;
  }

  /** Never worth a wait, since every consumer reads from all the workers of its producers. */
  private LiveWorker nearestToProducers() {
    LiveWorker nearest = pool.freeWorkers().iterator().next();
    if (stage.inputs.isEmpty()) {
      return nearest;
    }
    long best = 0;
    for (LiveWorker worker : pool.freeWorkers()) {
      long nearness = 0;
      for (EdgeRun edge : stage.inputs) {
        nearness += edge.pipelined ? edge.producer.sites.nearness(worker) : 0;
      }
      if (nearness > best) {
        best = nearness;
        nearest = worker;
      }
    }
    return nearest;
  }
}
