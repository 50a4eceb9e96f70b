package io.millrace.jobtracker;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.millrace.core.tracker.AttemptId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What attempts have really read, written and published, whatever the scheduler believes. */
final class SimulatedData {
  private final Map<AttemptId, List<AttemptId>> reads = new HashMap<>();

  /** Stands for all records of an attempt that finished. It follows from those that it read. */
  private final Map<AttemptId, Long> values = new HashMap<>();

  private final Set<AttemptId> aborted = new HashSet<>();
  private final Map<TaskKey, AttemptId> lastGranted = new HashMap<>();
  private final Map<TaskKey, List<AttemptId>> published = new HashMap<>();

  void started(AttemptId id, List<AttemptId> inputs, List<Integer> formerCommitters) {
    reads.put(id, inputs);
    for (int number : formerCommitters) {
      aborted.add(new AttemptId(id.job(), id.stage(), id.task(), number));
    }
  }

  void granted(AttemptId id) {
    lastGranted.put(TaskKey.of(id), id);
  }

  /** Returns false if a successor has taken the attempt's files away. */
  boolean publish(AttemptId id, boolean replaces) {
    if (aborted.contains(id)) {
      return false;
    }
    Referee.check(
        lastGranted.get(TaskKey.of(id)).equals(id), "a former committer publishes nothing", id);
    List<AttemptId> ofTask = published.computeIfAbsent(TaskKey.of(id), none -> new ArrayList<>());
    if (replaces) {
      ofTask.clear();
    }
    ofTask.add(id);
    return true;
  }

  long finished(AttemptId id, boolean deterministic) {
    Hasher hash = Hashing.murmur3_128().newHasher();
    hash.putInt(id.stage()).putInt(id.task()).putInt(deterministic ? -1 : id.number());
    reads.get(id).forEach(input -> hash.putLong(valueOf(input)));
    values.put(id, hash.hash().asLong());
    return valueOf(id);
  }

  boolean areAlike(AttemptId one, AttemptId other) {
    return one.equals(other)
        || (values.containsKey(one) && values.get(one).equals(values.get(other)));
  }

  long valueOf(AttemptId id) {
    Referee.check(values.containsKey(id), "results derive from attempts that finished", id);
    return values.get(id);
  }

  List<AttemptId> readBy(AttemptId id) {
    return reads.get(id);
  }

  Set<Long> valuesReadBy(AttemptId id) {
    Set<Long> read = new HashSet<>();
    reads.get(id).forEach(input -> read.add(valueOf(input)));
    return read;
  }

  List<AttemptId> publishedFor(TaskKey task) {
    return published.getOrDefault(task, List.of());
  }
}
