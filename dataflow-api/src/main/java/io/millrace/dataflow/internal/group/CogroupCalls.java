package io.millrace.dataflow.internal.group;

import io.millrace.dataflow.function.CoGroupFunction;
import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.step.Outlet;
import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.StepContext;

/** Calls a function for each key of the input or the side, with the buffered values of both. */
final class CogroupCalls extends KeyMerge {
  private final CoGroupFunction<Object, Object, Object, Object> function;
  private final ValueBuffer left;
  private final ValueBuffer right;
  private final Outlet<Object> outlet;

  CogroupCalls(
      CoGroupFunction<Object, Object, Object, Object> function,
      StepContext context,
      Receiver next) {
    super(context);
    this.function = function;
    left = new ValueBuffer(context, bufferMemory(context) / 2);
    right = new ValueBuffer(context, bufferMemory(context) / 2);
    outlet = new Outlet<>(next);
  }

  @Override
  protected void visitInputOnly(KeyGroups input) throws Exception {
    left.fill(input);
    call(input);
  }

  @Override
  protected void visitSideOnly(KeyGroups side) throws Exception {
    right.fill(side);
    call(side);
  }

  @Override
  protected void visitBoth(KeyGroups input, KeyGroups side) throws Exception {
    left.fill(input);
    right.fill(side);
    call(input);
  }

  @Override
  protected void clearBuffers() {
    left.clear();
    right.clear();
  }

  private void call(KeyGroups group) throws Exception {
    LentValues leftValues = new LentValues(left, outlet);
    LentValues rightValues = new LentValues(right, outlet);
    outlet.setKey(group.key());
    try {
      function.apply(Erased.cast(group.key()), leftValues, rightValues, outlet);
    } finally {
      leftValues.takeBack();
      rightValues.takeBack();
      outlet.check();
    }
    clearBuffers();
  }
}
