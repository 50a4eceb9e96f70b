package io.millrace.dataflow.internal.run;

import io.millrace.core.task.FatalTaskException;
import io.millrace.core.task.TaskContext;
import io.millrace.core.task.TaskProgram;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.ship.Shipping;

/** The program of every stage of a dataflow. */
public final class StageProgram implements TaskProgram {
  @Override
  public void run(TaskContext context) throws Exception {
    try (RunningTask running = new RunningTask(context)) {
      ClassLoader classes = context.classLoader();
      StagePlan stage = Shipping.unpack(context.programPayload(), StagePlan.class, classes);
      TaskPlan task = Shipping.unpack(context.taskPayload(), TaskPlan.class, classes);
      new Pipeline(running, stage, task).run();
      context.setResult(Shipping.pack(running.finish()));
    } catch (DataflowException e) {
      throw new FatalTaskException(String.valueOf(e.getMessage()));
    } catch (ClassNotFoundException | NoClassDefFoundError e) {
      throw new FatalTaskException(
          "Tasks cannot find the class "
              + String.valueOf(e.getMessage()).replace('/', '.')
              + ". Put it in the job's jar or on the driver's class path");
    }
  }
}
