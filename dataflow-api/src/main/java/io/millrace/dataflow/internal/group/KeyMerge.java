package io.millrace.dataflow.internal.group;

import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.StepContext;
import io.millrace.dataflow.internal.step.StoredElements;
import org.jspecify.annotations.Nullable;

/** Sorts a partition of the input and of the side, and visits the keys of both in order. */
public abstract class KeyMerge extends Receiver {
  private final StepContext context;
  private final KeySorter inputSorter;
  private final KeySorter sideSorter;

  protected KeyMerge(StepContext context) {
    this.context = context;
    long sortMemory = (context.memory() - bufferMemory(context)) / 2;
    inputSorter = new KeySorter(context, sortMemory, null);
    sideSorter = new KeySorter(context, sortMemory, null);
  }

  /** What the sorts leave for the buffers of a subclass. */
  protected static long bufferMemory(StepContext context) {
    return context.memory() / 4;
  }

  protected abstract void visitInputOnly(KeyGroups input) throws Exception;

  protected abstract void visitSideOnly(KeyGroups side) throws Exception;

  protected abstract void visitBoth(KeyGroups input, KeyGroups side) throws Exception;

  protected abstract void clearBuffers();

  @Override
  public final void accept(@Nullable Object key, @Nullable Object value) throws Exception {
    inputSorter.add(key, value);
  }

  @Override
  public final void acceptStored(StoredElements elements) throws Exception {
    inputSorter.addAll(elements);
  }

  @Override
  public final void end() throws Exception {
    sideSorter.addAll(context.side());
    KeyGroups input = inputSorter.read();
    KeyGroups side = sideSorter.read();
    boolean hasInput = input.nextGroup();
    boolean hasSide = side.nextGroup();
    while (hasInput || hasSide) {
      int order = hasInput && hasSide ? input.compareKeyWith(side) : hasInput ? -1 : 1;
      if (order < 0) {
        visitInputOnly(input);
      } else if (order > 0) {
        visitSideOnly(side);
      } else {
        visitBoth(input, side);
      }
      hasInput = order <= 0 ? input.nextGroup() : hasInput;
      hasSide = order >= 0 ? side.nextGroup() : hasSide;
    }
    close();
  }

  @Override
  public final void close() {
    inputSorter.clear();
    sideSorter.clear();
    clearBuffers();
  }
}
