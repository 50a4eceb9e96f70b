package io.millrace.dataflow.internal.sort;

import com.google.common.base.Preconditions;
import io.millrace.dataflow.Order;
import io.millrace.dataflow.internal.step.MemoryStep;
import io.millrace.dataflow.internal.step.Step;

/** The steps that order values. All are stable, ignore the elements' keys and emit a null key. */
public final class Sorting {
  private Sorting() {}

  /** A last step, which writes each value under its sort key to the stage's output. */
  public static Step keyed(Order<?> order) {
    return (context, next) -> new SortKeyWriter(new SortKeys(order, context), context.output());
  }

  /** A first step, which sorts the records that {@link #keyed} wrote and emits their values. */
  public static Step stored(Order<?> order) {
    return (MemoryStep) (context, next) -> new PartitionSort(order, true, context, next);
  }

  /** Sorts each partition's values. */
  public static Step local(Order<?> order) {
    return (MemoryStep) (context, next) -> new PartitionSort(order, false, context, next);
  }

  /** Emits the first {@code count} values of each partition, in order. */
  public static Step top(Order<?> order, int count) {
    Preconditions.checkArgument(count >= 0, "The count is negative: %s", count);
    return (MemoryStep) (context, next) -> new TopValues(order, count, context, next);
  }
}
