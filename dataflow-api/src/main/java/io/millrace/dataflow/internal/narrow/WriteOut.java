package io.millrace.dataflow.internal.narrow;

import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.io.Writing;
import io.millrace.dataflow.internal.run.RunningTask;
import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.Step;
import io.millrace.dataflow.internal.step.StepContext;
import org.jspecify.annotations.Nullable;

/** Ends a stage by writing to a sink, with the receipt as each task's product. */
public final class WriteOut implements Step {
  private static final long serialVersionUID = 1;

  private final Writing<?> writing;

  public WriteOut(Writing<?> writing) {
    this.writing = writing;
  }

  @Override
  public boolean usesMemory() {
    return true;
  }

  @Override
  public Receiver open(StepContext context, Receiver next) throws Exception {
    RunningTask running = RunningTask.current();
    Writing.Writer<Object> writer = Erased.cast(writing.open(running, running.number()));
    return new Receiver() {
      private boolean finished;

      @Override
      public void accept(@Nullable Object key, @Nullable Object value) throws Exception {
        writer.write(Erased.cast(value));
      }

      @Override
      public void finish() throws Exception {
        running.result().product = writer.finish();
        finished = true;
      }

      @Override
      public void close() {
        if (!finished) {
          writer.abandon();
        }
      }
    };
  }
}
