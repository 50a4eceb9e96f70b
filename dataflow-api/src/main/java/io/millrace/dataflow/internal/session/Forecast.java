package io.millrace.dataflow.internal.session;

import io.millrace.dataflow.internal.plan.Draft;
import io.millrace.dataflow.internal.plan.Launched;
import io.millrace.dataflow.internal.plan.Part;
import io.millrace.dataflow.internal.plan.StageNote;
import io.millrace.dataflow.internal.run.TaskResult;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** A stage that is not run, and is taken to store as much as it reads, evenly. */
final class Forecast implements Launched {
  private final Draft draft;

  /** For each task, what all before it read; and last, the total. */
  private final long[] bytesBefore;

  Forecast(Draft draft) {
    this.draft = draft;
    bytesBefore = new long[draft.tasks().size() + 1];
    for (int task = 0; task < draft.tasks().size(); task++) {
      bytesBefore[task + 1] = bytesBefore[task];
      for (Part part : draft.tasks().get(task)) {
        bytesBefore[task + 1] += part.bytes();
      }
    }
  }

  @Override
  public StageNote note() {
    return draft.note();
  }

  @Override
  public List<List<Part>> tasks() {
    return draft.tasks();
  }

  @Override
  public int output() {
    throw new IllegalStateException("A stage that is only explained has no output");
  }

  @Override
  public List<TaskResult> results() {
    return Collections.nCopies(tasks().size(), new TaskResult());
  }

  @Override
  public int partitions() {
    return draft.partitions();
  }

  @Override
  public long bytes(int firstTask, int endTask, int partition) {
    boolean forwards = Objects.requireNonNull(draft.routing()).isForward();
    int shares = forwards ? tasks().get(firstTask).size() : partitions();
    return (bytesBefore[endTask] - bytesBefore[firstTask]) / shares;
  }

  @Override
  public void release() {}

  @Override
  public boolean isReleased() {
    return true;
  }
}
