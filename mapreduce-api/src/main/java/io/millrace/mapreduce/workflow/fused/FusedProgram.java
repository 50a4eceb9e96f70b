package io.millrace.mapreduce.workflow.fused;

import io.millrace.core.task.TaskContext;
import io.millrace.core.task.TaskProgram;

/** A stage of a fused graph. Its payload is the {@link Half} with which each task starts. */
public final class FusedProgram implements TaskProgram {
  @Override
  public void run(TaskContext context) throws Exception {
    new FusedTask(context, Half.read(context.programPayload().open()).get(0)).run();
  }
}
