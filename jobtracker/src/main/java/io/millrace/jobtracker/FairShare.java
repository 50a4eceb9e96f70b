package io.millrace.jobtracker;

import java.util.ArrayList;
import java.util.List;

/**
 * Gives each free slot of a pool to the job that runs the fewest attempts: first to tasks that are
 * ready, then to twins of stragglers, and last to consumers whose producers still run.
 *
 * <p>No job can deadlock, even on one slot: an attempt that waits for another gives up its slot to
 * any that is ready.
 */
final class FairShare {
  /** How long a job goes without any slot before it takes one from the job that has most. */
  static final long PATIENCE_MILLIS = 5_000;

  private FairShare() {}

  static void fillSlots(WorkerPool pool) {
    launch(pool, Readiness.READY);
    List<Job> unserved = jobsWithWork(pool, Readiness.READY);
    boolean wantsSlot = false;
    for (Job job : unserved) {
      wantsSlot |= !pool.hasFreeSlot() || !job.dispatch.awaitsNearerSlot();
    }
    if (unserved.isEmpty()) {
      for (Job job : pool.jobs()) {
        wantsSlot |= job.dispatch.launchTwins();
      }
      if (!wantsSlot) {
        launch(pool, Readiness.EARLY);
      }
    }
    if (pool.stopping.isEmpty() && !reclaimSlot(pool, wantsSlot) && wantsSlot) {
      preemptFor(unserved, pool);
    }
    for (Job job : pool.jobs()) {
      job.publishNews();
    }
  }

  private static void launch(WorkerPool pool, Readiness readiness) {
    List<Job> line = jobsWithWork(pool, readiness);
    while (pool.hasFreeSlot() && !line.isEmpty()) {
      Job poorest = line.get(0);
      for (Job job : line) {
        if (job.footprint.slots() < poorest.footprint.slots()) {
          poorest = job;
        }
      }
      line.remove(poorest);
      if (poorest.dispatch.hasWork(readiness) && poorest.dispatch.launchOne(readiness)) {
        line.add(poorest);
        pool.add(poorest);
      }
    }
  }

  private static List<Job> jobsWithWork(WorkerPool pool, Readiness readiness) {
    List<Job> found = new ArrayList<>();
    for (Job job : pool.jobs()) {
      if (job.dispatch.hasWork(readiness)) {
        found.add(job);
      }
    }
    return found;
  }

  private static boolean reclaimSlot(WorkerPool pool, boolean fromAnyJob) {
    for (Job job : pool.jobs()) {
      if ((fromAnyJob || job.dispatch.isHeldBackByLimit()) && job.graph.yieldSlot()) {
        job.advance();
        return true;
      }
    }
    return false;
  }

  /** The jobs of one driver gain nothing from killing each other's work. */
  private static void preemptFor(List<Job> unserved, WorkerPool pool) {
    if (!pool.isCluster() || pool.hasFreeSlot()) {
      return;
    }
    long due = Long.MAX_VALUE;
    for (Job job : unserved) {
      if (job.footprint.isIdle()) {
        due = Math.min(due, job.dispatch.withoutSlotSince() + PATIENCE_MILLIS);
      }
    }
    Job richest = null;
    for (Job job : pool.jobs()) {
      if (job.footprint.slots() > (richest == null ? 1 : richest.footprint.slots())) {
        richest = job;
      }
    }
    Attempt victim = richest == null || due == Long.MAX_VALUE ? null : richest.footprint.youngest();
    if (victim != null && due > pool.world.now()) {
      pool.world.effects().wakeAt(due);
    } else if (victim != null) {
      victim.job.graph.kill(
          victim, "It gave its slot to a job that had none", Attempt.Charge.NEVER);
      victim.job.advance();
    }
  }
}
