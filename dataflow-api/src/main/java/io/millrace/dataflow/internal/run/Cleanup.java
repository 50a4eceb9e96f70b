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
  public boolean hasCommitted(TaskContext context) {
    return true;
  }

  @Override
  public void abort(TaskContext context, boolean killed) throws Exception {
    for (Program program : context.heldPrograms()) {
      if (program.className().equals(Cleanup.class.getName())) {
        Shipping.unpack(program.payload(), Writing.class, context.classLoader())
            .abort(context.configuration());
      }
    }
  }
}
