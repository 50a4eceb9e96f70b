package io.millrace.dataflow.internal.node;

import io.millrace.dataflow.internal.plan.Chain;
import io.millrace.dataflow.internal.plan.Node;
import io.millrace.dataflow.internal.plan.Pending;
import io.millrace.dataflow.internal.plan.Planner;
import io.millrace.dataflow.internal.plan.Site;
import java.util.ArrayList;
import java.util.List;

/** Needs no edge: what follows is fused with each input. */
public final class UnionNode extends Node {
  public UnionNode(Site site, Node first, Node second) {
    super(site, List.of(first, second), first.key(), first.value());
  }

  @Override
  protected Pending plan(Planner planner, List<Pending> inputs) {
    List<Chain> chains = new ArrayList<>();
    for (Pending input : inputs) {
      chains.addAll(input.chains());
    }
    return new Pending(chains, 0);
  }
}
