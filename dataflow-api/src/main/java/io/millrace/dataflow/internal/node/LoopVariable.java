package io.millrace.dataflow.internal.node;

import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.plan.Node;
import io.millrace.dataflow.internal.plan.Pending;
import io.millrace.dataflow.internal.plan.Planner;
import io.millrace.dataflow.internal.plan.Site;
import java.util.List;
import java.util.Set;

/** Stands for a loop's state. While the loop runs it is held, and so never planned. */
public final class LoopVariable extends Node {
  public LoopVariable(Site site, Node like) {
    super(site, List.of(), like.key(), like.value());
  }

  @Override
  public Set<Node> variables() {
    return Set.of(this);
  }

  @Override
  protected Pending plan(Planner planner, List<Pending> inputs) {
    throw new DataflowException(
        "An action uses the state of "
            + site()
            + " outside a round. A loop's step only describes a round: use mapWith or a join"
            + " there, and run actions in its convergence test");
  }
}
