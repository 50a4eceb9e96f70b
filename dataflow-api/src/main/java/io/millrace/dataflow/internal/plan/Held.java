package io.millrace.dataflow.internal.plan;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** The datasets that outlive the planning of one action: caches, and what a running loop reads. */
public final class Held {
  private final Map<Node, Stored> byNode = new WeakHashMap<>();

  /** One entry for each reference that was taken over, which stays when its node is collected. */
  private final Map<WeakReference<Node>, Stored> references = new HashMap<>();

  public @Nullable Stored get(Node node) {
    return byNode.get(node);
  }

  /** Takes over the caller's reference. */
  public void put(Node node, Stored stored) throws IOException {
    drop(node);
    byNode.put(node, stored);
    references.put(new WeakReference<>(node), stored);
  }

  /** Also drops all that the program can no longer name. */
  public void drop(@Nullable Node node) throws IOException {
    byNode.remove(node);
    for (WeakReference<Node> reference : new ArrayList<>(references.keySet())) {
      Node holder = reference.get();
      Stored stored = holder == null || holder == node ? references.remove(reference) : null;
      if (stored != null) {
        stored.release();
      }
    }
  }

  /** Drops a loop's variable, and the caches of all that was made from it. */
  public void dropAllFrom(Node variable) throws IOException {
    for (Node node : new ArrayList<>(byNode.keySet())) {
      if (node.variables().contains(variable)) {
        drop(node);
      }
    }
  }

  /** Between actions: voids the references that a failed or explained plan has not used up. */
  public void recount() {
    for (Stored stored : references.values()) {
      stored.resetReferences();
    }
    for (Stored stored : references.values()) {
      stored.retain();
    }
  }

  /** For a plan that is only explained, and must not change what is held. */
  public Held copy() {
    Held copy = new Held();
    copy.byNode.putAll(byNode);
    return copy;
  }

  public List<Stored> all() {
    return new ArrayList<>(references.values());
  }
}
