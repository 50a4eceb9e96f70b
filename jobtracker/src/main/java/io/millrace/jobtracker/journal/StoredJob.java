package io.millrace.jobtracker.journal;

import static java.util.Objects.requireNonNull;

import io.millrace.core.tracker.AttemptOutcome;
import io.millrace.core.tracker.Counter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The latest entries of one live job. */
public final class StoredJob {
  /**
   * The latest entries of one stage.
   *
   * @param definition null if the stage is forgotten
   */
  public record StoredStage(
      Entry.@Nullable StageAdded definition,
      Entry.StageState state,
      Collection<Entry.TaskState> tasks) {}

  private final Entry.Submitted submitted;
  private final Map<Integer, Entry.StageAdded> definitions = new HashMap<>();
  private final Map<Integer, Entry.StageState> stages = new TreeMap<>();
  private final Map<Integer, Map<Integer, Entry.TaskState>> tasks = new HashMap<>();
  private final List<AttemptOutcome> outcomes = new ArrayList<>();
  private Entry.@Nullable JobState state;
  private List<Counter> forgottenCounters = List.of();

  StoredJob(Entry.Submitted submitted) {
    this.submitted = submitted;
  }

  /** Ignores states of a stage that is forgotten, which may follow in the same frame. */
  void apply(Entry entry) {
    if (entry instanceof Entry.JobState job) {
      state = job;
    } else if (entry instanceof Entry.StageAdded added) {
      definitions.put(added.wiring().index(), added);
      tasks.put(added.wiring().index(), new TreeMap<>());
    } else if (entry instanceof Entry.StageState stage && definitions.containsKey(stage.stage())) {
      stages.put(stage.stage(), stage);
    } else if (entry instanceof Entry.TaskState task) {
      Map<Integer, Entry.TaskState> ofStage = tasks.get(task.attempt().stage());
      if (ofStage != null) {
        ofStage.put(task.attempt().task(), task);
      }
    } else if (entry instanceof Entry.Forgotten gone) {
      int index = gone.stage();
      definitions.remove(index);
      tasks.remove(index);
      stages.put(index, new Entry.StageState(gone.job(), index, gone.status(), false, true, true));
      forgottenCounters = gone.counters();
    } else if (entry instanceof Entry.Logged logged) {
      outcomes.add(logged.outcome());
    }
  }

  public Entry.Submitted submitted() {
    return submitted;
  }

  public Entry.JobState state() {
    return requireNonNull(state);
  }

  /** In order, forgotten ones included. */
  public List<StoredStage> stages() {
    List<StoredStage> all = new ArrayList<>();
    stages.forEach(
        (index, stage) ->
            all.add(
                new StoredStage(
                    definitions.get(index), stage, tasks.getOrDefault(index, Map.of()).values())));
    return all;
  }

  public List<Counter> forgottenCounters() {
    return forgottenCounters;
  }

  public List<AttemptOutcome> outcomes() {
    return outcomes;
  }
}
