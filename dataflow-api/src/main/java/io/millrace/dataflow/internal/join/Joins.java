package io.millrace.dataflow.internal.join;

import com.google.common.base.Preconditions;
import io.millrace.dataflow.function.PairFunction;
import io.millrace.dataflow.internal.step.MemoryStep;
import io.millrace.dataflow.internal.step.Step;

/**
 * The steps that join. A joiner gets a left and a right value, null for a missing one, and its
 * results go out under the key. Semi and anti joins emit left values and never call it.
 */
public final class Joins {
  private Joins() {}

  /**
   * Holds the side in a table and streams the input past it, or merges if the side does not fit.
   *
   * @param broadcast whether every partition has the same side, which is then read only once
   */
  public static Step hash(
      JoinKind kind, boolean sideIsLeft, boolean broadcast, PairFunction<?, ?, ?> joiner) {
    JoinRule rule = new JoinRule(kind, sideIsLeft, joiner);
    Preconditions.checkArgument(
        !broadcast || !rule.keepsSideAlone(),
        "A join of kind %s cannot broadcast its %s side",
        kind,
        sideIsLeft ? "left" : "right");
    return (MemoryStep) (context, next) -> new HashJoin(rule, broadcast, context, next);
  }

  /** Sorts both the input and the side, and emits in the order of the keys. */
  public static Step merge(JoinKind kind, boolean sideIsLeft, PairFunction<?, ?, ?> joiner) {
    JoinRule rule = new JoinRule(kind, sideIsLeft, joiner);
    return (MemoryStep) (context, next) -> new MergeJoin(rule, context, next);
  }
}
