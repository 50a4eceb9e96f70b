package io.millrace.dataflow.internal.narrow;

import io.millrace.dataflow.internal.run.Enough;
import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.Step;
import io.millrace.dataflow.internal.step.StepContext;
import org.jspecify.annotations.Nullable;

/**
 * Passes on a task's first elements.
 *
 * @param stopsTask whether the task ends with the last of them, as it may if they are only stored
 */
public record Limit(long count, boolean stopsTask) implements Step {
  @Override
  public Receiver open(StepContext context, Receiver next) {
    return new Receiver() {
      private long left = count;

      @Override
      public void accept(@Nullable Object key, @Nullable Object value) throws Exception {
        if (left-- > 0) {
          next.accept(key, value);
        }
        if (left <= 0 && stopsTask) {
          throw new Enough();
        }
      }
    };
  }
}
