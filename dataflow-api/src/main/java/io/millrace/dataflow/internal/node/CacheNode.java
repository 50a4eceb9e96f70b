package io.millrace.dataflow.internal.node;

import io.millrace.core.graph.Storage;
import io.millrace.dataflow.internal.plan.Node;
import io.millrace.dataflow.internal.plan.Pending;
import io.millrace.dataflow.internal.plan.Planner;
import io.millrace.dataflow.internal.plan.Site;
import io.millrace.dataflow.internal.plan.Stored;
import java.io.IOException;
import java.util.List;

/** Keeps its input for later actions, as it is partitioned. */
public final class CacheNode extends Node {
  private final boolean checkpoint;

  public CacheNode(Site site, Node input, boolean checkpoint) {
    super(site, input);
    this.checkpoint = checkpoint;
    input.checkStorable(site);
  }

  @Override
  protected Pending plan(Planner planner, List<Pending> inputs) throws IOException {
    Storage storage = checkpoint ? Storage.MATERIALIZED : planner.action().storage();
    Stored stored = planner.launcher().keep(inputs.get(0), isKeyed(), storage);
    planner.action().held().put(this, stored.retain());
    return stored.read("forward, from " + site());
  }
}
