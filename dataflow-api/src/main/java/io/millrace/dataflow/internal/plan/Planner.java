package io.millrace.dataflow.internal.plan;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Plans some datasets together, so that what several operators use is computed once. */
public final class Planner {
  private final Action action;
  private final Launcher launcher;
  private final Map<Node, Integer> usesLeft = new HashMap<>();
  private final Map<Node, Stored> shared = new HashMap<>();

  /** A node whose inputs are being planned. */
  private record Visit(Node node, List<Node> inputs, List<Pending> planned) {}

  /** Each root must then be passed to {@link #plan} once. */
  public Planner(Action action, List<Node> roots) {
    this.action = action;
    launcher = new Launcher(action);
    Deque<Node> toCount = new ArrayDeque<>(roots);
    while (!toCount.isEmpty()) {
      Node node = toCount.pop();
      int uses = usesLeft.getOrDefault(node, 0) + 1;
      usesLeft.put(node, uses);
      if (uses == 1 && action.held().get(node) == null) {
        toCount.addAll(node.inputs());
      }
    }
  }

  public Action action() {
    return action;
  }

  public Launcher launcher() {
    return launcher;
  }

  public Sizing sizing() throws IOException {
    return action.sizing();
  }

  /** Whether only the operator that asks uses this one, and so may do its work for it. */
  public boolean isPrivate(Node node) {
    return usesLeft.getOrDefault(node, 0) == 1
        && !shared.containsKey(node)
        && action.held().get(node) == null;
  }

  /** Walks with a stack of its own, since a program may be thousands of operators deep. */
  public Pending plan(Node root) throws IOException {
    Deque<Visit> path = new ArrayDeque<>();
    Pending latest = enter(root, path);
    while (!path.isEmpty()) {
      Visit visit = path.element();
      if (latest != null) {
        visit.planned().add(latest);
      }
      if (visit.planned().size() < visit.inputs().size()) {
        latest = enter(visit.inputs().get(visit.planned().size()), path);
      } else {
        path.pop();
        latest = share(visit.node(), visit.node().plan(this, visit.planned()));
      }
    }
    return Objects.requireNonNull(latest);
  }

  /** Reads a node's result if that is stored, and otherwise begins its visit and returns null. */
  private @Nullable Pending enter(Node node, Deque<Visit> path) throws IOException {
    usesLeft.put(node, usesLeft.getOrDefault(node, 1) - 1);
    Stored held = action.held().get(node);
    if (held != null) {
      return held.retain().read("forward, from the kept result of " + node.site());
    }
    Stored stored = shared.remove(node);
    if (stored != null) {
      return readShared(node, stored);
    }
    path.push(new Visit(node, node.inputsToPlan(this), new ArrayList<>()));
    return null;
  }

  /** Stores what has just been planned, if it will be asked for again. */
  private Pending share(Node node, Pending pending) throws IOException {
    if (!isUsedAgain(node) || action.held().get(node) != null) {
      return pending;
    }
    node.checkStorable("A dataset that is used twice is computed once, but Millrace");
    return readShared(node, launcher.keep(pending, node.isKeyed(), action.storage()));
  }

  private Pending readShared(Node node, Stored stored) throws IOException {
    if (isUsedAgain(node)) {
      shared.put(node, stored.retain());
    }
    return stored.read("forward, since the result of " + node.site() + " is used more than once");
  }

  private boolean isUsedAgain(Node node) {
    return usesLeft.getOrDefault(node, 0) > 0;
  }
}
