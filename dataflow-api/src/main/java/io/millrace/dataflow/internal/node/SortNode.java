package io.millrace.dataflow.internal.node;

import io.millrace.dataflow.Order;
import io.millrace.dataflow.internal.plan.Declared;
import io.millrace.dataflow.internal.plan.Node;
import io.millrace.dataflow.internal.plan.Pending;
import io.millrace.dataflow.internal.plan.Planner;
import io.millrace.dataflow.internal.plan.RangeShuffle;
import io.millrace.dataflow.internal.plan.Site;
import io.millrace.dataflow.internal.sort.Sorting;
import java.io.IOException;
import java.util.List;

/** Sorts a whole dataset, by cutting it into ranges and sorting each. */
public final class SortNode extends Node {
  private final Order<?> order;
  private final int partitions;

  /** With 0 partitions, their number is chosen from the size. */
  public SortNode(Site site, Node input, Order<?> order, int partitions) {
    super(site, input);
    this.order = order;
    this.partitions = partitions;
    input.checkStorable(site);
    Declared.checkKeys(order, site);
  }

  Order<?> order() {
    return order;
  }

  @Override
  protected Pending plan(Planner planner, List<Pending> inputs) throws IOException {
    Pending keyed = inputs.get(0).then(Sorting.keyed(order), site().as("keys"));
    return new RangeShuffle(planner, site(), partitions)
        .of(keyed, false, "range partition and sort")
        .then(Sorting.stored(order), site());
  }
}
