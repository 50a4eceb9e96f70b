package io.millrace.dataflow.internal.narrow;

import io.millrace.dataflow.function.PairFunction;
import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.Step;
import io.millrace.dataflow.internal.step.StepContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Maps each value with the help of a list of all that is broadcast to the step. */
public record WithSide(PairFunction<?, ?, ?> function) implements Step {
  @Override
  public Receiver open(StepContext context, Receiver next) throws Exception {
    List<@Nullable Object> elements = new ArrayList<>();
    context
        .side()
        .decodeInto(
            new Receiver() {
              @Override
              public void accept(@Nullable Object key, @Nullable Object value) {
                elements.add(value);
              }
            });
    List<?> side = Collections.unmodifiableList(elements);
    PairFunction<Object, Object, Object> erased = Erased.cast(function);
    return new Elementwise.Map(value -> erased.apply(value, side), next);
  }
}
