package io.millrace.dataflow.internal.run;

import io.millrace.core.graph.Program;
import io.millrace.core.task.JobLifecycle;
import io.millrace.core.task.TaskContext;
import io.millrace.dataflow.internal.io.Writing;
import io.millrace.dataflow.internal.ship.Shipping;

/** The driver commits each write itself. This removes those that a dead driver has left. */
public final class Cleanup implements JobLifecycle {
  @Override
  public void setUp(TaskContext context) {}

  @Override
  public void commit(TaskContext context) {}

  @Override
  public void abort(TaskContext context, boolean killed) throws Exception {
    for (Program program : context.heldPrograms()) {
      StagePlan stage;
      try {
        stage = Shipping.unpack(program.payload(), StagePlan.class, context.classLoader());
      } catch (ClassNotFoundException | NoClassDefFoundError e) {
        // Its tasks could not start either, so they wrote nothing.
        continue;
      }
      for (Writing<?> writing : stage.writings()) {
        writing.abort(context.configuration());
      }
    }
  }
}
