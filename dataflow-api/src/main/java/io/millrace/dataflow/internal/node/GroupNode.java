package io.millrace.dataflow.internal.node;

import io.millrace.dataflow.Order;
import io.millrace.dataflow.function.GroupFunction;
import io.millrace.dataflow.internal.group.Grouping;
import io.millrace.dataflow.internal.plan.Declared;
import io.millrace.dataflow.internal.plan.Launcher;
import io.millrace.dataflow.internal.plan.Node;
import io.millrace.dataflow.internal.plan.Pending;
import io.millrace.dataflow.internal.plan.Planner;
import io.millrace.dataflow.internal.plan.Site;
import io.millrace.dataflow.internal.step.Step;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Streams each key's values through a function. */
public final class GroupNode extends Node {
  private final Step step;

  public GroupNode(
      Site site,
      Node input,
      @Nullable Order<?> order,
      GroupFunction<?, ?, ?> function,
      Declared result) {
    super(site, List.of(input), input.key(), result);
    step = Grouping.groups(order, function);
    input.checkStorable(site);
    if (order != null) {
      Declared.checkKeys(order, site);
    }
  }

  @Override
  protected Pending plan(Planner planner, List<Pending> inputs) throws IOException {
    Pending input = inputs.get(0);
    if (input.hashPartitions() > 0) {
      return input.then(step, site().as("already partitioned by key"));
    }
    Launcher launcher = planner.launcher();
    return launcher
        .byHash(Launcher.storing(input, true), launcher.partitionsFor(input), false)
        .read("hash partition and sort, to stream each key's values")
        .then(step, site());
  }
}
