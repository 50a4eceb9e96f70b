package io.millrace.dataflow.internal.narrow;

import io.millrace.dataflow.internal.run.RunningTask;
import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.Step;
import io.millrace.dataflow.internal.step.StepContext;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** Ends a stage with a list of its few, serializable values as each task's product. */
public final class Report implements Step {
  private static final long serialVersionUID = 1;

  @Override
  public Receiver open(StepContext context, Receiver next) {
    ArrayList<@Nullable Object> values = new ArrayList<>();
    RunningTask.current().result().product = values;
    return new Receiver() {
      @Override
      public void accept(@Nullable Object key, @Nullable Object value) {
        values.add(value);
      }
    };
  }
}
