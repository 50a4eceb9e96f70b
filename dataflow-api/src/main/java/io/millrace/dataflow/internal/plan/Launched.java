package io.millrace.dataflow.internal.plan;

import io.millrace.dataflow.internal.run.TaskResult;
import java.io.IOException;
import java.util.List;

/** A stage that has been handed to the job. */
public interface Launched {
  StageNote note();

  /** The parts that each task reads. */
  List<List<Part>> tasks();

  /** The index of its output in the job. */
  int output();

  /** Waits for the stage. The answer stays the same if tasks are computed again later. */
  List<TaskResult> results() throws IOException;

  /** How many partitions its output has. */
  int partitions();

  /** Waits for the stage, and tells how much a range of its tasks has stored in a partition. */
  long bytes(int firstTask, int endTask, int partition) throws IOException;

  /** No further stage will read it. */
  void release() throws IOException;

  boolean isReleased();
}
