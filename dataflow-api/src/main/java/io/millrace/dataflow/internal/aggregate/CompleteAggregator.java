package io.millrace.dataflow.internal.aggregate;

import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.StepContext;
import org.jspecify.annotations.Nullable;

/** Aggregates partitions that each hold all the elements of their keys. */
final class CompleteAggregator extends Receiver {
  private final ElementBatch batch;
  private final FinalGroups results;

  CompleteAggregator(Recipe<?, ?> recipe, StepContext context, Receiver next) {
    GroupTable groups = new GroupTable(recipe, context);
    batch = new ElementBatch(groups);
    results = new FinalGroups(groups, context, next);
  }

  @Override
  public void start() throws Exception {
    batch.clear();
    results.start();
  }

  @Override
  public void accept(@Nullable Object key, @Nullable Object value) throws Exception {
    if (batch.take(key, value)) {
      batch.drain(true);
      results.spillIfFull();
    }
  }

  @Override
  public void end() throws Exception {
    batch.drain(true);
    results.emitAll();
  }
}
