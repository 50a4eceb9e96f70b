package io.millrace.dataflow.internal.node;

import static java.util.Objects.requireNonNull;

import io.millrace.dataflow.Aggregate;
import io.millrace.dataflow.internal.aggregate.Aggregation;
import io.millrace.dataflow.internal.plan.Declared;
import io.millrace.dataflow.internal.plan.Node;
import io.millrace.dataflow.internal.plan.Pending;
import io.millrace.dataflow.internal.plan.Planner;
import io.millrace.dataflow.internal.plan.Site;
import java.io.IOException;
import java.util.List;

/** Aggregates by key: in part before the shuffle, or with no shuffle if none is needed. */
public final class AggregateNode extends Node {
  private final Aggregate<?, ?> aggregate;

  public AggregateNode(Site site, Node input, Aggregate<?, ?> aggregate, Declared result) {
    super(site, List.of(input), input.key(), result);
    this.aggregate = aggregate;
    requireNonNull(input.key()).checkStorable(site);
  }

  /** A repartition just before only sets the number, so that less has to be shuffled. */
  private int chosenPartitions(Planner planner) {
    return input() instanceof RepartitionNode hint && planner.isPrivate(hint)
        ? hint.hashPartitions()
        : 0;
  }

  @Override
  protected List<Node> inputsToPlan(Planner planner) {
    return chosenPartitions(planner) > 0 ? input().inputs() : inputs();
  }

  @Override
  protected Pending plan(Planner planner, List<Pending> inputs) throws IOException {
    int chosen = chosenPartitions(planner);
    Pending input = inputs.get(0);
    if (input.hashPartitions() > 0 && chosen == 0) {
      return input.then(Aggregation.complete(aggregate), site().as("already partitioned by key"));
    }
    int partitions = chosen > 0 ? chosen : planner.launcher().partitionsFor(input);
    Pending partial = input.then(Aggregation.partial(aggregate), site().as("partial"));
    return planner
        .launcher()
        .byHash(partial, partitions, chosen > 0)
        .read("hash partition, unsorted, to bring each key's partial results together")
        .then(Aggregation.merge(aggregate), site().as("final"));
  }
}
