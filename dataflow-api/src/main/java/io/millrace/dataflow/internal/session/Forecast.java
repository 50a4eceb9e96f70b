package io.millrace.dataflow.internal.session;

import io.millrace.dataflow.internal.plan.Draft;
import io.millrace.dataflow.internal.plan.Launched;
import io.millrace.dataflow.internal.plan.Part;
import io.millrace.dataflow.internal.plan.StageNote;
import io.millrace.dataflow.internal.run.Routing;
import io.millrace.dataflow.internal.run.TaskResult;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A stage that is not run, and is taken to store as much as it reads, evenly. */
record Forecast(Draft draft) implements Launched {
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
    Routing routing = draft.routing();
    List<TaskResult> results = new ArrayList<>();
    for (List<Part> task : tasks()) {
      long bytes = 0;
      for (Part part : task) {
        bytes += part.bytes();
      }
      TaskResult result = new TaskResult();
      if (routing != null) {
        result.partitionBytes = new long[routing.partitions()];
        Arrays.fill(
            result.partitionBytes,
            bytes / (routing.isForward() ? task.size() : routing.partitions()));
      }
      results.add(result);
    }
    return results;
  }

  @Override
  public void release() {}

  @Override
  public boolean isReleased() {
    return true;
  }
}
