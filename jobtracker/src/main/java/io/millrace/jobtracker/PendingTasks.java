package io.millrace.jobtracker;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A stage's tasks that wait for a slot, in index order and by where their input lies. */
final class PendingTasks {
  private final WorkerPool pool;
  private final NavigableSet<Task> all = new TreeSet<>();
  private final ByPlace byHome = new ByPlace();
  private final ByPlace byHost = new ByPlace();
  private final ByPlace byRack = new ByPlace();

  /** Those without a worker on any of their hosts. */
  private final ByPlace rackAtBest = new ByPlace();

  /** Those without a worker in any of their racks either. */
  private final NavigableSet<Task> noNearWorker = new TreeSet<>();

  /** Those that have a worker to avoid. They are in none of the other sets. */
  private final NavigableSet<Task> retries = new TreeSet<>();

  PendingTasks(WorkerPool pool) {
    this.pool = pool;
  }

  void add(Task task) {
    if (task.avoided != null && pool.shared) {
      retries.add(task);
      return;
    }
    all.add(task);
    byHome.add(task.home, task);
    byHost.add(task.input.hosts(), task);
    byRack.add(task.input.racks(), task);
    if (!pool.hasWorkerOn(task.input.hosts())) {
      rackAtBest.add(task.input.racks(), task);
      if (!pool.hasWorkerIn(task.input.racks())) {
        noNearWorker.add(task);
      }
    }
  }

  void remove(Task task) {
    retries.remove(task);
    all.remove(task);
    byHome.remove(task.home, task);
    byHost.remove(task.input.hosts(), task);
    byRack.remove(task.input.racks(), task);
    rackAtBest.remove(task.input.racks(), task);
    noNearWorker.remove(task);
  }

  /** A host got its first worker or lost its last. */
  void hostChanged(String host) {
    refile(byHost.at(host));
  }

  void rackChanged(String rack) {
    refile(byRack.at(rack));
  }

  private void refile(Collection<Task> tasks) {
    for (Task task : new ArrayList<>(tasks)) {
      remove(task);
      add(task);
    }
  }

  int size() {
    return all.size() + retries.size();
  }

  Collection<Task> retries() {
    return retries;
  }

  boolean anyNamesAPlace() {
    return !byHost.tasks.isEmpty() || !byRack.tasks.isEmpty();
  }

  boolean anyHasAHome() {
    return !byHome.tasks.isEmpty();
  }

  @Nullable Task firstAtHomeOn(LiveWorker worker) {
    return firstOf(byHome.at(worker.description.id()));
  }

  @Nullable Task first() {
    return firstOf(all);
  }

  @Nullable Task firstOnHost(String host) {
    return firstOf(byHost.at(host));
  }

  @Nullable Task firstInRack(String rack) {
    return firstOf(byRack.at(rack));
  }

  @Nullable Task firstWithNoBetterThan(String rack) {
    return firstOf(rackAtBest.at(rack));
  }

  @Nullable Task firstWithNoNearWorker() {
    return firstOf(noNearWorker);
  }

  private static @Nullable Task firstOf(NavigableSet<Task> tasks) {
    return tasks.isEmpty() ? null : tasks.first();
  }

  private static final class ByPlace {
    final Map<String, NavigableSet<Task>> tasks = new HashMap<>();

    NavigableSet<Task> at(String place) {
      return tasks.getOrDefault(place, Collections.emptyNavigableSet());
    }

    void add(List<String> places, Task task) {
      for (String place : places) {
        tasks.computeIfAbsent(place, absent -> new TreeSet<>()).add(task);
      }
    }

    void remove(List<String> places, Task task) {
      for (String place : places) {
        NavigableSet<Task> there = tasks.get(place);
        if (there != null && there.remove(task) && there.isEmpty()) {
          tasks.remove(place);
        }
      }
    }
  }
}
