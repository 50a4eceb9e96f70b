package io.millrace.dataflow.internal.plan;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An operator and its inputs. Immutable, and equal only to itself. */
public abstract class Node {
  private final Site site;
  private final List<Node> inputs;
  private final @Nullable Declared key;
  private final Declared value;

  /** The key is null for a dataset that has none. */
  protected Node(Site site, List<Node> inputs, @Nullable Declared key, Declared value) {
    this.site = site;
    this.inputs = List.copyOf(inputs);
    this.key = key;
    this.value = value;
  }

  /** For an operator that passes on its input's elements. */
  protected Node(Site site, Node input) {
    this(site, List.of(input), input.key, input.value);
  }

  /** Must ask the planner once for each entry of {@link #inputs}. */
  protected abstract Pending plan(Planner planner) throws IOException;

  public final Site site() {
    return site;
  }

  public final List<Node> inputs() {
    return inputs;
  }

  public final Node input() {
    return inputs.get(0);
  }

  public final boolean isKeyed() {
    return key != null;
  }

  public final @Nullable Declared key() {
    return key;
  }

  public final Declared value() {
    return value;
  }

  final boolean derivesFrom(Node origin) {
    Set<Node> seen = new HashSet<>();
    Deque<Node> toVisit = new ArrayDeque<>(List.of(this));
    while (!toVisit.isEmpty() && !seen.contains(origin)) {
      Node node = toVisit.pop();
      if (seen.add(node)) {
        toVisit.addAll(node.inputs);
      }
    }
    return seen.contains(origin);
  }

  /** Fails now if the elements cannot cross an edge, as {@code user} needs them to. */
  public final void checkStorable(Object user) {
    if (key != null) {
      key.checkStorable(user);
    }
    value.checkStorable(user);
  }
}
