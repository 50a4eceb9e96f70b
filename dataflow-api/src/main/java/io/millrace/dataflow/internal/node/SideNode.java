package io.millrace.dataflow.internal.node;

import io.millrace.dataflow.function.PairFunction;
import io.millrace.dataflow.internal.narrow.WithSide;
import io.millrace.dataflow.internal.plan.Declared;
import io.millrace.dataflow.internal.plan.Link;
import io.millrace.dataflow.internal.plan.Node;
import io.millrace.dataflow.internal.plan.Pending;
import io.millrace.dataflow.internal.plan.Planner;
import io.millrace.dataflow.internal.plan.Site;
import io.millrace.dataflow.internal.plan.Stored;
import java.io.IOException;
import java.util.List;

/** Maps one dataset with the whole of another at hand. */
public final class SideNode extends Node {
  private final PairFunction<?, ?, ?> function;

  public SideNode(Site site, Node input, Node side, PairFunction<?, ?, ?> function) {
    super(site, List.of(input, side), null, Declared.resultOf(function, site));
    this.function = function;
    side.checkStorable(site);
  }

  @Override
  protected Pending plan(Planner planner, List<Pending> inputs) throws IOException {
    Stored side = planner.launcher().keep(inputs.get(1), false, planner.action().storage());
    Link.Side broadcast = new Link.Side(side, 0, "broadcast, since " + site() + " needs all of it");
    return inputs.get(0).then(new Link(new WithSide(function), site().toString(), broadcast));
  }
}
