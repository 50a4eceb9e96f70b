package io.millrace.jobtracker;

import io.millrace.core.graph.TaskInput;
import io.millrace.core.tracker.TaskStatus;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One task's history. It has one attempt at a time, so only one can ever hold its commit. */
final class Task implements Comparable<Task> {
  final int index;
  final TaskInput input;

  /** One entry for each attempt that failed. */
  final List<String> failures = new ArrayList<>();

  TaskStatus.State state = TaskStatus.State.PENDING;
  @Nullable Attempt latest;
  long startMillis;
  long finishMillis;
  int interruptions;
  int outputLosses;

  /** Whether an attempt committed, or vanished with the permission to. */
  boolean mayHaveCommitted;

  Task(int index, TaskInput input) {
    this.index = index;
    this.input = input;
  }

  int nextAttemptNumber() {
    return latest == null ? 0 : latest.id.number() + 1;
  }

  /** The attempt that runs or succeeded. */
  @Nullable Attempt current() {
    return state == TaskStatus.State.RUNNING || state == TaskStatus.State.SUCCEEDED ? latest : null;
  }

  TaskStatus status(boolean jobEnded) {
    boolean unfinished = state == TaskStatus.State.PENDING || state == TaskStatus.State.RUNNING;
    Attempt current = current();
    return new TaskStatus(
        jobEnded && unfinished ? TaskStatus.State.KILLED : state,
        current == null ? 0 : current.progress.fraction(),
        latest == null ? "" : latest.progress.status(),
        startMillis,
        finishMillis,
        List.copyOf(failures),
        current == null ? List.of() : current.progress.counters(),
        current == null ? null : current.id);
  }

  @Override
  public int compareTo(Task other) {
    return Integer.compare(index, other.index);
  }
}
