package io.millrace.dataflow.internal.plan;

import java.io.IOException;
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
  private final Set<Node> variables;

  /** The key is null for a dataset that has none. */
  protected Node(Site site, List<Node> inputs, @Nullable Declared key, Declared value) {
    this.site = site;
    this.inputs = List.copyOf(inputs);
    this.key = key;
    this.value = value;
    variables = variablesOf(inputs);
  }

  /** For an operator that passes on its input's elements. */
  protected Node(Site site, Node input) {
    this(site, List.of(input), input.key, input.value);
  }

  private static Set<Node> variablesOf(List<Node> inputs) {
    Set<Node> all = new HashSet<>();
    for (Node input : inputs) {
      all.addAll(input.variables());
    }
    return Set.copyOf(all);
  }

  /** Its inputs, unless it does the work of one itself. */
  protected List<Node> inputsToPlan(Planner planner) {
    return inputs;
  }

  /** Must use up each of the inputs, which are those of {@link #inputsToPlan}. */
  protected abstract Pending plan(Planner planner, List<Pending> inputs) throws IOException;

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

  /** The loop variables that it is made from, itself included. */
  public Set<Node> variables() {
    return variables;
  }

  /** Fails now if the elements cannot cross an edge, as {@code user} needs them to. */
  public final void checkStorable(Object user) {
    if (key != null) {
      key.checkStorable(user);
    }
    value.checkStorable(user);
  }
}
