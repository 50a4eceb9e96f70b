package io.millrace.dataflow.internal.group;

import io.millrace.dataflow.Order;
import io.millrace.dataflow.function.CoGroupFunction;
import io.millrace.dataflow.function.EmitFunction;
import io.millrace.dataflow.function.GroupFunction;
import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.step.MemoryStep;
import io.millrace.dataflow.internal.step.Step;
import org.jspecify.annotations.Nullable;

/** The steps that call a function on many values. Keys come in order, and ties as they arrived. */
public final class Grouping {
  private Grouping() {}

  /** Calls the function for each key, and emits its results under that key. */
  public static Step groups(@Nullable Order<?> valueOrder, GroupFunction<?, ?, ?> function) {
    return (MemoryStep)
        (context, next) -> new GroupCalls(valueOrder, Erased.cast(function), context, next);
  }

  /** As {@link #groups}, for the keys of the input, which is left, and of the side. */
  public static Step cogroups(CoGroupFunction<?, ?, ?, ?> function) {
    return (MemoryStep) (context, next) -> new CogroupCalls(Erased.cast(function), context, next);
  }

  /** Calls the function for each partition, empty ones too, and emits under a null key. */
  public static Step partitions(EmitFunction<Iterable<?>, ?> function) {
    return (MemoryStep) (context, next) -> new PartitionCalls(Erased.cast(function), context, next);
  }
}
