package io.millrace.tasktracker;

import io.millrace.core.task.TaskContext;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Counter;
import java.io.IOException;
import java.util.List;

/** What the process around a tasktracker adds to each attempt, on the attempt's own thread. */
public interface Site {
  /** Adds nothing. */
  Site NONE = new Site() {};

  /** Comes before the job's files are used. The attempt fails if this does. */
  default void prepare(AttemptId attempt) throws IOException, InterruptedException {}

  /** Further counters of an attempt that has succeeded. */
  default List<Counter> counters(TaskContext attempt) {
    return List.of();
  }
}
