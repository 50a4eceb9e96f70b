package io.millrace.dataflow.internal.node;

import io.millrace.dataflow.internal.plan.Chain;
import io.millrace.dataflow.internal.plan.Node;
import io.millrace.dataflow.internal.plan.Pending;
import io.millrace.dataflow.internal.plan.Planner;
import io.millrace.dataflow.internal.plan.Site;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Needs no edge: what follows is fused with each input. */
public final class UnionNode extends Node {
  public UnionNode(Site site, Node first, Node second) {
    super(site, List.of(first, second), first.key(), first.value());
  }

  @Override
  protected Pending plan(Planner planner) throws IOException {
    List<Chain> chains = new ArrayList<>();
    for (Node input : inputs()) {
      chains.addAll(planner.plan(input).chains());
    }
    return new Pending(chains, 0);
  }
}
