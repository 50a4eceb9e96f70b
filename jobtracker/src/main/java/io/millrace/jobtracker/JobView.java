package io.millrace.jobtracker;

import io.millrace.core.tracker.AttemptOutcome;
import io.millrace.core.tracker.Counter;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.TaskStatus;
import java.util.ArrayList;
import java.util.List;

/** What clients may ask about a job, live or ended. */
interface JobView {
  JobStatus status();

  int stageCount();

  List<TaskStatus> tasksOf(int stage);

  /** The sum over the stages whose tasks are no longer listed. */
  List<Counter> forgottenCounters();

  /** May still grow, so it must not leave the scheduler's thread. */
  List<AttemptOutcome> allOutcomes();

  default List<TaskStatus> tasks(int stage) {
    return stage >= 0 && stage < stageCount() ? tasksOf(stage) : List.of();
  }

  default List<Counter> counters() {
    List<List<Counter>> perTask = new ArrayList<>(List.of(forgottenCounters()));
    for (int stage = 0; stage < stageCount(); stage++) {
      for (TaskStatus task : tasksOf(stage)) {
        perTask.add(task.counters());
      }
    }
    return Counter.sum(perTask);
  }

  default List<AttemptOutcome> outcomes(int from, int limit) {
    List<AttemptOutcome> all = allOutcomes();
    int start = Math.min(Math.max(from, 0), all.size());
    int length = Math.min(Math.max(limit, 0), all.size() - start);
    return List.copyOf(all.subList(start, start + length));
  }
}
