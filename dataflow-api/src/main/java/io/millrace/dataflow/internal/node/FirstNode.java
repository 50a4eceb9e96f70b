package io.millrace.dataflow.internal.node;

import com.google.common.base.Preconditions;
import io.millrace.dataflow.Order;
import io.millrace.dataflow.internal.narrow.Limit;
import io.millrace.dataflow.internal.plan.Declared;
import io.millrace.dataflow.internal.plan.Node;
import io.millrace.dataflow.internal.plan.Pending;
import io.millrace.dataflow.internal.plan.Planner;
import io.millrace.dataflow.internal.plan.Site;
import io.millrace.dataflow.internal.plan.Stored;
import io.millrace.dataflow.internal.sort.Sorting;
import io.millrace.dataflow.internal.step.Step;
import java.io.IOException;
import java.util.List;

/**
 * Picks a few elements, as limit and top do: in each task, and then among all that those picked.
 */
public final class FirstNode extends Node {
  private final Step inEachTask;
  private final Step inTheEnd;

  private FirstNode(Site site, Node input, Step inEachTask, Step inTheEnd) {
    super(site, input);
    this.inEachTask = inEachTask;
    this.inTheEnd = inTheEnd;
    input.checkStorable(site);
  }

  /** The first elements of a sorted dataset are found without sorting it. */
  public static Node limit(Node input, int count) {
    return input instanceof SortNode sort
        ? top(sort.input(), count, sort.order())
        : new FirstNode(
            Site.here(), input, new Limit(checkCount(count), true), new Limit(count, false));
  }

  public static Node top(Node input, int count, Order<?> order) {
    Site site = Site.here();
    Declared.checkKeys(order, site);
    Step step = Sorting.top(order, checkCount(count));
    return new FirstNode(site, input, step, step);
  }

  private static int checkCount(int count) {
    Preconditions.checkArgument(count >= 0, "Cannot take %s elements", count);
    return count;
  }

  @Override
  protected Pending plan(Planner planner, List<Pending> inputs) throws IOException {
    Pending candidates = inputs.get(0).then(inEachTask, site().as("in each task"));
    Stored stored = planner.launcher().keep(candidates, false, planner.action().storage());
    return stored
        .read(List.of(stored.whole()), "gather, to choose among each task's candidates")
        .then(inTheEnd, site());
  }
}
