package io.millrace.jobtracker;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Which workers hold the pages of a stage's standing attempts, and which pages went with one. */
final class PageSites {
  private static final int BITS_A_LEVEL = 20;

  private final Map<LiveWorker, Set<Attempt>> byWorker = new HashMap<>();
  private final Tally byHost = new Tally();
  private final Tally byRack = new Tally();
  private final Set<Attempt> lost = new LinkedHashSet<>();

  void add(Attempt attempt) {
    byWorker.computeIfAbsent(attempt.worker, worker -> new LinkedHashSet<>()).add(attempt);
    count(attempt.worker, 1);
  }

  void remove(Attempt attempt) {
    if (!lost.remove(attempt)) {
      requireNonNull(byWorker.get(attempt.worker)).remove(attempt);
      count(attempt.worker, -1);
    }
  }

  void workerLost(LiveWorker worker) {
    Set<Attempt> held = byWorker.remove(worker);
    if (held != null) {
      lost.addAll(held);
      count(worker, -held.size());
    }
  }

  boolean hasAnyOn(LiveWorker worker) {
    return !byWorker.getOrDefault(worker, Set.of()).isEmpty();
  }

  Collection<Attempt> lost() {
    return lost;
  }

  /** Ranks a worker by the attempts that it holds, then its host, then its rack. */
  long nearness(LiveWorker worker) {
    long held = byWorker.getOrDefault(worker, Set.of()).size();
    long onHost = (held << BITS_A_LEVEL) + byHost.count(worker.host());
    return (onHost << BITS_A_LEVEL) + byRack.count(worker.rack());
  }

  private void count(LiveWorker worker, int change) {
    byHost.add(worker.host(), change);
    byRack.add(worker.rack(), change);
  }
}
