package io.millrace.jobtracker;

import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Workers and the jobs that may use them: all that are shared, or those of one process job. */
final class WorkerPool {
  final Surroundings world;
  final boolean shared;

  /** Attempts that were told to stop, whose slots will soon be free. */
  final Set<Attempt> stopping = new HashSet<>();

  /** False to measure what placement gains: tasks then take any free slot. */
  boolean placesNearInput = true;

  // Both sets put what was used last at the end, so that work goes round.
  private final Set<LiveWorker> free = new LinkedHashSet<>();
  private final Set<Job> jobs = new LinkedHashSet<>();
  private final Tally hosts = new Tally();
  private final Tally racks = new Tally();

  private final Set<LiveWorker> accepting = new LinkedHashSet<>();
  private int workers;

  WorkerPool(Surroundings world, boolean shared) {
    this.world = world;
    this.shared = shared;
  }

  /** Whether it outlives any one driver. */
  boolean isCluster() {
    return world.ledger().isKept();
  }

  /** False for the one worker in a driver's own process. */
  boolean mayLosePages() {
    return isCluster() || !shared || workers > 1;
  }

  void add(LiveWorker worker) {
    workers++;
    accepting.add(worker);
    count(worker, 1);
  }

  /** The worker takes no more attempts, so no task waits for its host. */
  void withdraw(LiveWorker worker) {
    if (accepting.remove(worker)) {
      count(worker, -1);
    }
  }

  void remove(LiveWorker worker) {
    workers--;
    withdraw(worker);
  }

  /** The workers that take attempts, now or once they have a slot. */
  Collection<LiveWorker> accepting() {
    return accepting;
  }

  /** Adds a job, or sends it to the back of the line. */
  void add(Job job) {
    jobs.remove(job);
    jobs.add(job);
  }

  void remove(Job job) {
    jobs.remove(job);
  }

  private void count(LiveWorker worker, int change) {
    slotsChanged(worker);
    boolean hostCameOrWent = hosts.add(worker.host(), change);
    boolean rackCameOrWent = racks.add(worker.rack(), change);
    for (Job job : jobs) {
      for (StageRun stage : job.graph.stages.open) {
        if (hostCameOrWent) {
          stage.ready.hostChanged(worker.host());
          stage.early.hostChanged(worker.host());
        }
        if (rackCameOrWent) {
          stage.ready.rackChanged(worker.rack());
          stage.early.rackChanged(worker.rack());
        }
      }
    }
  }

  void slotsChanged(LiveWorker worker) {
    free.remove(worker);
    if (worker.hasFreeSlot()) {
      free.add(worker);
    }
  }

  Collection<Job> jobs() {
    return jobs;
  }

  Collection<LiveWorker> freeWorkers() {
    return free;
  }

  boolean hasFreeSlot() {
    return !free.isEmpty();
  }

  boolean hasWorkers() {
    return workers > 0;
  }

  boolean hasWorkerOn(List<String> hostNames) {
    return hosts.containsAny(hostNames);
  }

  boolean hasWorkerIn(List<String> rackNames) {
    return racks.containsAny(rackNames);
  }
}
