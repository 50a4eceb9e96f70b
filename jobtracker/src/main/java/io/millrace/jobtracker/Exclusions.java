package io.millrace.jobtracker;

import io.millrace.core.graph.TaskInput;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The workers that one job avoids. Each job judges for itself, so that a broken job bans nobody for
 * others, and it avoids none while it has no other.
 */
final class Exclusions {
  /** How many failures in a row, or troubles with pages, exclude a worker. */
  static final int MAX_STRIKES = 3;

  private final WorkerPool pool;
  private final Tally failures = new Tally();
  private final Tally pageTroubles = new Tally();
  private final Set<LiveWorker> excluded = new LinkedHashSet<>();

  /** For a reader's worker, the first worker whose pages it could not read. */
  private final Map<LiveWorker, LiveWorker> firstAccused = new HashMap<>();

  Exclusions(WorkerPool pool) {
    this.pool = pool;
  }

  void failedOn(LiveWorker worker) {
    count(failures, worker, 1);
  }

  void succeededOn(LiveWorker worker) {
    int inARow = failures.count(worker.id());
    if (inARow > 0) {
      count(failures, worker, -inARow);
    }
  }

  /** The worker seems unable to read pages, or to serve them. */
  void suspect(LiveWorker worker) {
    count(pageTroubles, worker, 1);
  }

  void acquit(LiveWorker worker) {
    count(pageTroubles, worker, -1);
  }

  /** Notes a failed fetch, and says whether the reader has failed with another live worker too. */
  boolean accusesSeveral(LiveWorker reader, LiveWorker holder) {
    LiveWorker first = firstAccused.get(reader);
    if (first == null || first.isLost()) {
      firstAccused.put(reader, holder);
      return false;
    }
    return first != holder;
  }

  void forget(LiveWorker worker) {
    excluded.remove(worker);
    firstAccused.remove(worker);
  }

  boolean excludes(LiveWorker worker) {
    return excluded.contains(worker) && !excluded.containsAll(pool.accepting());
  }

  /** Those that have a free slot and that the job may use. */
  Collection<LiveWorker> freeWorkers() {
    if (excluded.isEmpty()) {
      return pool.freeWorkers();
    }
    List<LiveWorker> free = new ArrayList<>(pool.freeWorkers());
    free.removeIf(this::excludes);
    return free;
  }

  /** Whether the job has another worker, free or not, on which a task may fare better. */
  boolean hasOtherThan(@Nullable LiveWorker worker) {
    for (LiveWorker other : pool.accepting()) {
      if (pool.shared && other != worker && !excludes(other)) {
        return true;
      }
    }
    return false;
  }

  /** A free worker other than this one, on a host of the input if there is one. */
  @Nullable LiveWorker freeOtherThan(@Nullable LiveWorker avoided, TaskInput input) {
    LiveWorker found = null;
    for (LiveWorker worker : freeWorkers()) {
      if (worker != avoided && (found == null || input.hosts().contains(worker.host()))) {
        found = worker;
      }
    }
    return found;
  }

  private void count(Tally strikes, LiveWorker worker, int change) {
    // The processes of one job are all alike.
    if (pool.shared && !worker.isLost()) {
      strikes.add(worker.id(), change);
      if (Math.max(failures.count(worker.id()), pageTroubles.count(worker.id())) >= MAX_STRIKES) {
        excluded.add(worker);
      } else {
        excluded.remove(worker);
      }
    }
  }
}
