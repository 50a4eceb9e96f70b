package io.millrace.dataflow.internal.narrow;

import io.millrace.core.task.PageLease;
import io.millrace.core.task.PageSource;
import io.millrace.dataflow.internal.run.RunningTask;
import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.Step;
import io.millrace.dataflow.internal.step.StepContext;
import io.millrace.dataflow.internal.step.StoredElements;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Ends a stage with the number of its elements as each task's product. */
public final class Count implements Step {
  private static final long serialVersionUID = 1;

  @Override
  public Receiver open(StepContext context, Receiver next) {
    return new Receiver() {
      private long count;

      @Override
      public void accept(@Nullable Object key, @Nullable Object value) {
        count++;
      }

      @Override
      public void acceptStored(StoredElements elements) throws IOException {
        PageSource pages = elements.pages();
        for (PageLease page = pages.next(); page != null; page = pages.next()) {
          count += page.records();
          page.release();
        }
      }

      @Override
      public void finish() {
        RunningTask.current().result().product = count;
      }
    };
  }
}
