package io.millrace.dataflow.internal.join;

import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.StepContext;
import io.millrace.dataflow.internal.step.StoredElements;
import org.jspecify.annotations.Nullable;

/** Joins each partition through a table of the side if that fits, and otherwise by merging. */
final class HashJoin extends Receiver {
  private final JoinRule rule;
  private final boolean broadcast;
  private final StepContext context;
  private final Receiver next;
  private final SideTable table;
  private final TableProbe probe;
  private @Nullable MergeJoin merge;

  /** Null until the side has been read, which an empty partition may never need. */
  private @Nullable Receiver method;

  HashJoin(JoinRule rule, boolean broadcast, StepContext context, Receiver next) {
    this.rule = rule;
    this.broadcast = broadcast;
    this.context = context;
    this.next = next;
    table = new SideTable(context, rule.needsSideValues());
    probe = new TableProbe(rule, table, context, next);
  }

  @Override
  public void accept(@Nullable Object key, @Nullable Object value) throws Exception {
    method().accept(key, value);
  }

  @Override
  public void acceptStored(StoredElements elements) throws Exception {
    method().acceptStored(elements);
  }

  @Override
  public void end() throws Exception {
    if (method != null || rule.keepsUnmatchedSide) {
      method().end();
    }
    if (!broadcast) {
      finish();
    }
  }

  @Override
  public void finish() {
    table.clear();
    method = null;
  }

  @Override
  public void close() {
    if (merge != null) {
      merge.close();
    }
  }

  private Receiver method() throws Exception {
    if (method == null) {
      method = table.load() ? probe : merge();
      method.start();
    }
    return method;
  }

  private MergeJoin merge() {
    if (merge == null) {
      merge = new MergeJoin(rule, context, next);
    }
    return merge;
  }
}
