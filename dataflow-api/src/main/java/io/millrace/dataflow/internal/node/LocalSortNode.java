package io.millrace.dataflow.internal.node;

import io.millrace.dataflow.Order;
import io.millrace.dataflow.internal.plan.Declared;
import io.millrace.dataflow.internal.plan.Node;
import io.millrace.dataflow.internal.plan.Pending;
import io.millrace.dataflow.internal.plan.Planner;
import io.millrace.dataflow.internal.plan.Site;
import io.millrace.dataflow.internal.sort.Sorting;
import java.util.List;

/** Sorts each partition in a task of its own, since all that a task writes goes to one file. */
public final class LocalSortNode extends Node {
  private final Order<?> order;

  public LocalSortNode(Site site, Node input, Order<?> order) {
    super(site, input);
    this.order = order;
    input.checkStorable(site);
    Declared.checkKeys(order, site);
  }

  @Override
  protected Pending plan(Planner planner, List<Pending> inputs) {
    return inputs.get(0).isolated().then(Sorting.local(order), site());
  }
}
