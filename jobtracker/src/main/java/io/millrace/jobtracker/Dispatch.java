package io.millrace.jobtracker;

import java.util.Collection;
import java.util.List;

/** What one job would do with a free slot, and the launch of it. */
final class Dispatch {
  private static final long NOT_WAITING = Long.MAX_VALUE;

  private final Job job;
  private final GraphRun graph;
  private final JobFootprint footprint;
  private final Surroundings world;
  private long withoutSlotSince = NOT_WAITING;
  private boolean awaitsNearerSlot;

  Dispatch(Job job, Surroundings world) {
    this.job = job;
    this.graph = job.graph;
    this.footprint = job.footprint;
    this.world = world;
  }

  boolean hasWork(Readiness readiness) {
    return job.runsStages()
        ? isBelowLimit() && hasPending(readiness)
        : readiness == Readiness.READY && job.hasStepDue();
  }

  /** Whether only the job's own limit on attempts keeps a ready task from starting. */
  boolean isHeldBackByLimit() {
    return job.runsStages() && !isBelowLimit() && hasPending(Readiness.READY);
  }

  /** Whether the last call that launched nothing passed up a slot only for its distance. */
  boolean awaitsNearerSlot() {
    return awaitsNearerSlot;
  }

  /** For a job that has work and no slot: when it was first seen so. */
  long withoutSlotSince() {
    withoutSlotSince = Math.min(withoutSlotSince, world.now());
    return withoutSlotSince;
  }

  /** Needs work. Returns false if every task would rather wait for another slot. */
  boolean launchOne(Readiness readiness) {
    awaitsNearerSlot = false;
    Collection<LiveWorker> free = graph.exclusions.freeWorkers();
    if (free.isEmpty()) {
      return false;
    } else if (!job.runsStages()) {
      withoutSlotSince = NOT_WAITING;
      job.launchStep(footprint.preferred(free));
      return true;
    }
    for (StageRun stage : graph.stages.open) {
      PendingTasks pending = stage.pending(readiness);
      Placement.Choice choice = stage.placement.choose(pending, graph.exclusions, world.now());
      if (choice != null) {
        withoutSlotSince = NOT_WAITING;
        Attempt attempt = newAttempt(stage, choice.task(), choice.worker());
        stage.stand(attempt);
        launch(choice.task(), attempt);
        return true;
      }
      awaitsNearerSlot |= pending.first() != null;
    }
    return false;
  }

  /** Gives stragglers their twins, and says whether one is left waiting for a slot. */
  boolean launchTwins() {
    boolean launched = job.runsStages() && job.pool.accepting().size() > 1;
    List<Attempt> stragglers = List.of();
    while (launched) {
      stragglers = isBelowLimit() ? new Stragglers(graph, world).find() : List.of();
      launched = launchTwinOfAny(stragglers);
    }
    return !stragglers.isEmpty();
  }

  private boolean launchTwinOfAny(List<Attempt> stragglers) {
    for (Attempt slow : stragglers) {
      StageRun stage = graph.stageOf(slow);
      Task task = stage.taskOf(slow);
      LiveWorker worker = graph.exclusions.freeOtherThan(slow.worker, task.input);
      if (worker != null) {
        slow.hadTwin = true;
        task.twin = newAttempt(stage, task, worker);
        stage.setSpare(task.twin, true);
        launch(task, task.twin);
        return true;
      }
    }
    return false;
  }

  private Attempt newAttempt(StageRun stage, Task task, LiveWorker worker) {
    Attempt attempt = footprint.newAttempt(stage.index, task.index, task.nextNumber, worker);
    stage.admit(attempt);
    return attempt;
  }

  private void launch(Task task, Attempt attempt) {
    attempt.worker.launch(attempt, task.input.payload(), task.committers);
  }

  private boolean isBelowLimit() {
    return footprint.slots() < job.spec.maxRunningAttempts();
  }

  private boolean hasPending(Readiness readiness) {
    for (StageRun stage : graph.stages.open) {
      if (stage.pending(readiness).size() > 0) {
        return true;
      }
    }
    return false;
  }
}
