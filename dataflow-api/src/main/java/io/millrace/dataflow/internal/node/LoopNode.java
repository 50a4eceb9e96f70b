package io.millrace.dataflow.internal.node;

import com.google.common.base.Preconditions;
import io.millrace.core.graph.Storage;
import io.millrace.dataflow.internal.plan.Held;
import io.millrace.dataflow.internal.plan.Launcher;
import io.millrace.dataflow.internal.plan.Node;
import io.millrace.dataflow.internal.plan.Pending;
import io.millrace.dataflow.internal.plan.Planner;
import io.millrace.dataflow.internal.plan.Site;
import io.millrace.dataflow.internal.plan.Stored;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Plans one body again for each round. Its inputs are the first state and the invariants, which are
 * the datasets that the body reads but that do not depend on the state.
 */
public final class LoopNode extends Node {
  /** A state on the shared file system ends its lineage, so earlier rounds can be forgotten. */
  private static final int ROUNDS_BETWEEN_CHECKPOINTS = 25;

  private final Body body;
  private final int maxRounds;
  private final @Nullable BiPredicate<Node, Node> converged;

  /** The operators from a loop's variable to its next state. */
  public static final class Body {
    private final LoopVariable variable;
    private final Node result;

    private final List<Node> invariants = new ArrayList<>();

    public Body(LoopVariable variable, Node result) {
      this.variable = variable;
      this.result = result;
      Set<Node> seen = new HashSet<>();
      Deque<Node> toVisit = new ArrayDeque<>(List.of(result));
      while (!toVisit.isEmpty()) {
        Node node = toVisit.pop();
        if (!seen.add(node)) {
          continue;
        }
        if (node.variables().contains(variable)) {
          toVisit.addAll(node.inputs());
        } else {
          invariants.add(node);
        }
      }
    }

    private List<Node> inputsAfter(Node first) {
      List<Node> inputs = new ArrayList<>(List.of(first));
      inputs.addAll(invariants);
      return inputs;
    }
  }

  /** The test gets the states before and after a round; without one, all rounds are run. */
  public LoopNode(
      Site site,
      Node first,
      Body body,
      int maxRounds,
      @Nullable BiPredicate<Node, Node> converged) {
    super(site, body.inputsAfter(first), first.key(), first.value());
    Preconditions.checkArgument(maxRounds >= 0, "A loop cannot have %s rounds", maxRounds);
    this.body = body;
    this.maxRounds = maxRounds;
    this.converged = converged;
    body.result.checkStorable(site);
    for (Node input : inputs()) {
      input.checkStorable(site);
    }
  }

  @Override
  protected Pending plan(Planner planner, List<Pending> inputs) throws IOException {
    Held held = planner.action().held();
    Stored state = planner.launcher().keep(inputs.get(0), isKeyed(), storage(planner, 1));
    Map<Node, @Nullable Stored> heldBefore = new HashMap<>();
    try {
      for (int i = 1; i < inputs.size(); i++) {
        Node invariant = inputs().get(i);
        Stored kept = partitioned(planner, inputs.get(i), invariant.isKeyed());
        Stored before = held.get(invariant);
        heldBefore.put(invariant, before == null ? null : before.retain());
        held.put(invariant, kept);
      }
      state = iterate(planner, state);
    } finally {
      held.dropAllFrom(body.variable);
      for (Map.Entry<Node, @Nullable Stored> entry : heldBefore.entrySet()) {
        held.drop(entry.getKey());
        if (entry.getValue() != null) {
          held.put(entry.getKey(), entry.getValue());
        }
      }
    }
    return state.read("forward, from the last round of " + site());
  }

  /** A keyed invariant is shuffled once, rather than by a join in each round. */
  private static Stored partitioned(Planner planner, Pending invariant, boolean keyed)
      throws IOException {
    Launcher launcher = planner.launcher();
    return keyed && invariant.hashPartitions() == 0
        ? launcher.byHash(
            Launcher.storing(invariant, true), launcher.partitionsFor(invariant), false)
        : launcher.keep(invariant, keyed, planner.action().storage());
  }

  private Stored iterate(Planner planner, Stored first) throws IOException {
    Held held = planner.action().held();
    boolean pretending = planner.action().isPretending();
    Stored state = first;
    int rounds = pretending ? Math.min(1, maxRounds) : maxRounds;
    boolean done = false;
    for (int round = 1; round <= rounds && !done; round++) {
      int firstStage = planner.action().stageNumbers().count();
      held.put(body.variable, state);
      Pending next = new Planner(planner.action(), List.of(body.result)).plan(body.result);
      state = planner.launcher().keep(next, isKeyed(), storage(planner, round));
      done = converged != null && !pretending && hasConverged(converged, held, state);
      held.dropAllFrom(body.variable);
      if (round > 1) {
        planner.action().omitNotesFrom(firstStage);
      }
    }
    return state;
  }

  private boolean hasConverged(BiPredicate<Node, Node> test, Held held, Stored state)
      throws IOException {
    LoopVariable after = new LoopVariable(site(), body.result);
    held.put(after, state.retain());
    try {
      return test.test(body.variable, after);
    } finally {
      held.dropAllFrom(after);
    }
  }

  private static Storage storage(Planner planner, int round) {
    return round % ROUNDS_BETWEEN_CHECKPOINTS == 0
        ? Storage.MATERIALIZED
        : planner.action().storage();
  }
}
