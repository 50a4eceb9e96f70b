package io.millrace.dataflow.internal.narrow;

import io.millrace.dataflow.internal.run.RunningTask;
import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.Step;
import io.millrace.dataflow.internal.step.StepContext;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Keeps each element by chance. Another attempt of a task makes the same draws. */
public record Sample(double fraction, long seed) implements Step {
  @Override
  public Receiver open(StepContext context, Receiver next) {
    long base = new SplittableRandom(seed).nextLong();
    SplittableRandom random = new SplittableRandom(base + RunningTask.current().number()).split();
    return new Receiver() {
      @Override
      public void accept(@Nullable Object key, @Nullable Object value) throws Exception {
        if (random.nextDouble() < fraction) {
          next.accept(key, value);
        }
      }
    };
  }
}
