package io.millrace.dataflow.internal.node;

import io.millrace.dataflow.internal.plan.Declared;
import io.millrace.dataflow.internal.plan.Node;
import io.millrace.dataflow.internal.plan.Pending;
import io.millrace.dataflow.internal.plan.Planner;
import io.millrace.dataflow.internal.plan.Site;
import io.millrace.dataflow.internal.step.Step;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operator that needs no edge. Its input stays partitioned as long as the keys are the same. */
public final class StepNode extends Node {
  private final @Nullable Step step;

  /** With no step, it only forgets its input's keys. */
  public StepNode(
      Site site, Node input, @Nullable Step step, @Nullable Declared key, Declared value) {
    super(site, List.of(input), key, value);
    this.step = step;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // The very same keys, not just the same type of them.
  protected Pending plan(Planner planner, List<Pending> inputs) throws IOException {
    Pending input = inputs.get(0);
    Pending result = step == null ? input : input.then(step, site());
    return isKeyed() && key() == input().key() ? result : result.unpartitioned();
  }
}
