package io.millrace.jobtracker;

import java.util.ArrayList;
import java.util.List;

/**
 * Gives each free slot of a pool to the job that runs the fewest attempts.
 *
 * <p>No job can deadlock, even on one slot: an attempt runs only while all its producers run or
 * have finished, so the attempt furthest upstream never waits.
 */
final class FairShare {
  private FairShare() {}

  static void fillSlots(WorkerPool pool) {
    launch(pool, Readiness.READY);
    if (jobsWithWork(pool, Readiness.READY).isEmpty()) {
      launch(pool, Readiness.EARLY);
    } else if (!pool.hasFreeSlot() && pool.stopping.isEmpty()) {
      reclaimSlot(pool);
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
      if (poorest.hasWork(readiness) && poorest.launchOne(readiness)) {
        line.add(poorest);
        pool.add(poorest);
      }
    }
  }

  private static List<Job> jobsWithWork(WorkerPool pool, Readiness readiness) {
    List<Job> found = new ArrayList<>();
    for (Job job : pool.jobs()) {
      if (job.hasWork(readiness)) {
        found.add(job);
      }
    }
    return found;
  }

  private static void reclaimSlot(WorkerPool pool) {
    for (Job job : pool.jobs()) {
      if (job.graph.yieldSlot()) {
        job.advance();
        return;
      }
    }
  }
}
