package io.millrace.dataflow.internal.plan;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Plans some datasets together, so that what several operators use is computed once. */
public final class Planner {
  private final Action action;
  private final Launcher launcher;
  private final Map<Node, Integer> usesLeft = new HashMap<>();
  private final Map<Node, Stored> shared = new HashMap<>();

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

  public Pending plan(Node node) throws IOException {
    int left = usesLeft.getOrDefault(node, 1) - 1;
    usesLeft.put(node, left);
    Stored held = action.held().get(node);
    if (held != null) {
      return held.retain().read("forward, from the kept result of " + node.site());
    }
    Stored stored = shared.get(node);
    if (stored == null) {
      Pending pending = node.plan(this);
      if (left == 0 || action.held().get(node) != null) {
        return pending;
      }
      node.checkStorable("A dataset that is used twice is computed once, but Millrace");
      stored = launcher.keep(pending, node.isKeyed(), action.storage());
    }
    if (left > 0) {
      shared.put(node, stored.retain());
    } else {
      shared.remove(node);
    }
    return stored.read("forward, since the result of " + node.site() + " is used more than once");
  }
}
