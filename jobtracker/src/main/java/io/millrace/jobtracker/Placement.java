package io.millrace.jobtracker;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Pairs one stage's pending tasks with free workers, as near to their input as may be. A task
 * passes up a free slot only for a short time, and only if a better worker exists.
 */
final class Placement {
  /** How long slots stay idle before tasks settle for their rack, and as long again for any. */
  static final long DELAY_MILLIS = 500;

  /** How many of a slice's producers are asked where they are. */
  private static final int MAX_SAMPLED = 32;

  private static final long NOT_WAITING = Long.MAX_VALUE;

  /** A task and where to run it. */
  record Choice(Task task, LiveWorker worker) {}

  private final WorkerPool pool;
  private final Effects effects;
  private long waitingSince = NOT_WAITING;

  Placement(WorkerPool pool, Effects effects) {

    this.pool = pool;
    this.effects = effects;
  }

  /** Needs a free slot. Returns null to wait, having asked to be woken if time will help. */
  @Nullable Choice choose(PendingTasks pending, Exclusions exclusions, long now) {
    for (Task task : pending.retries()) {
      LiveWorker avoided = exclusions.hasOtherThan(task.avoided) ? task.avoided : null;
      LiveWorker worker = exclusions.freeOtherThan(avoided, task.input);
      if (worker != null) {
        return new Choice(task, worker);
      }
    }
    return pending.first() == null ? null : choose(pending, exclusions.freeWorkers(), now);
  }

  private @Nullable Choice choose(PendingTasks pending, Collection<LiveWorker> free, long now) {
    if (!pool.placesNearInput) {
      return new Choice(requireNonNull(pending.first()), free.iterator().next());
    }
    Choice choice = onHost(pending, free);
    if (choice != null) {
      // While other slots idle, a stream of short local tasks must not prolong their wait.
      if (free.size() == 1) {
        waitingSince = NOT_WAITING;
      }
    } else {
      choice = offHost(pending, free, now);
    }
    if (choice != null && pending.size() == 1) {
      waitingSince = NOT_WAITING;
    }
    return choice;
  }

  private @Nullable Choice onHost(PendingTasks pending, Collection<LiveWorker> free) {
    if (pending.anyHasAHome()) {
      for (LiveWorker worker : free) {
        Task task = pending.firstAtHomeOn(worker);
        if (task != null) {
          return new Choice(task, worker);
        }
      }
    }
    if (pending.anyNamesAPlace()) {
      for (LiveWorker worker : free) {
        Task task = pending.firstOnHost(worker.host());
        if (task != null) {
          return new Choice(task, worker);
        }
      }
    }
    return null;
  }

  private @Nullable Choice offHost(PendingTasks pending, Collection<LiveWorker> free, long now) {
    long delaysPassed = Math.max(0, now - waitingSince) / DELAY_MILLIS;
    if (pending.anyNamesAPlace()) {
      for (LiveWorker worker : free) {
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
      return new Choice(task, nearestToProducers(task, free));
    }
    waitingSince = Math.min(waitingSince, now);
    effects.wakeAt(waitingSince + (delaysPassed + 1) * DELAY_MILLIS);
    return null;
  }

  /** Never worth a wait, since pages come faster from another worker than a slot does. */
  private LiveWorker nearestToProducers(Task task, Collection<LiveWorker> free) {
    LiveWorker nearest = free.iterator().next();
    if (task.sources.isEmpty()) {
      return nearest;
    }
    long best = 0;
    for (LiveWorker worker : free) {
      long nearness = 0;
      for (Span span : task.sources) {
        nearness += span.output.pipelined ? span.output.producer.sites.nearness(worker) : 0;
      }
      if (nearness > best) {
        best = nearness;
        nearest = worker;
      }
    }
    return nearest;
  }

  /** The id of the worker with most of the producers that set a task apart from others, if any. */
  static List<String> homeOf(Task task) {
    Tally held = new Tally();
    String best = null;
    for (Span span : task.sources) {
      if (!span.output.pipelined || span.coversStage()) {
        continue;
      }
      int step = 1 + span.producers.size() / MAX_SAMPLED;
      for (int i = 0; i < span.producers.size(); i += step) {
        Attempt producer = span.producers.get(i).standing;
        if (producer != null) {
          String worker = producer.worker.description.id();
          held.add(worker, step);
          best = best == null || held.count(worker) > held.count(best) ? worker : best;
        }
      }
    }
    return best == null ? List.of() : List.of(best);
  }
}
