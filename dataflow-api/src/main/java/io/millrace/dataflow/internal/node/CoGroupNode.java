package io.millrace.dataflow.internal.node;

import io.millrace.dataflow.function.CoGroupFunction;
import io.millrace.dataflow.internal.group.Grouping;
import io.millrace.dataflow.internal.plan.Declared;
import io.millrace.dataflow.internal.plan.Link;
import io.millrace.dataflow.internal.plan.Node;
import io.millrace.dataflow.internal.plan.Pending;
import io.millrace.dataflow.internal.plan.Planner;
import io.millrace.dataflow.internal.plan.Site;
import java.io.IOException;
import java.util.List;

/** Passes each key's values from two datasets to a function. */
public final class CoGroupNode extends Node {
  private static final String EDGE = "hash partition and sort, to pair each key's groups";

  private final CoGroupFunction<?, ?, ?, ?> function;

  public CoGroupNode(Site site, Node left, Node right, CoGroupFunction<?, ?, ?, ?> function) {
    super(site, List.of(left, right), left.key(), Declared.resultOf(function, site));
    this.function = function;
    left.checkStorable(site);
    right.checkStorable(site);
  }

  @Override
  protected Pending plan(Planner planner, List<Pending> inputs) throws IOException {
    Pending left = inputs.get(0);
    Sides sides = new Sides(planner, left, inputs.get(1));
    Link.Side right = new Link.Side(sides.side(), sides.partitions(), sides.sideEdge(EDGE));
    return (sides.isStreamedPartitioned() ? left : sides.shuffleStreamed().read(EDGE))
        .then(new Link(Grouping.cogroups(function), site().toString(), right));
  }
}
