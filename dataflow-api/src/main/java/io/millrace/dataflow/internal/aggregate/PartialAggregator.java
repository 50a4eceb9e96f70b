package io.millrace.dataflow.internal.aggregate;

import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.RecordTarget;
import io.millrace.dataflow.internal.step.StepContext;
import io.millrace.tasktracker.sort.RecordArena;
import java.util.PrimitiveIterator;
import org.jspecify.annotations.Nullable;

/** Aggregates all of a task's partitions as far as memory allows, and writes the states. */
final class PartialAggregator extends Receiver {
  /** Groups of one element are written while they are still in the cache. */
  private static final int UNHASHED_GROUPS = 1 << 13;

  private final GroupTable groups;
  private final ElementBatch batch;
  private final RecordTarget output;
  private final HashingTrial trial = new HashingTrial();

  PartialAggregator(Recipe<?, ?> recipe, StepContext context) {
    groups = new GroupTable(recipe, context);
    batch = new ElementBatch(groups);
    output = context.output();
  }

  @Override
  public void accept(@Nullable Object key, @Nullable Object value) throws Exception {
    if (batch.take(key, value)) {
      drain();
    }
  }

  @Override
  public void finish() throws Exception {
    drain();
    flush();
  }

  private void drain() throws Exception {
    boolean hashing = trial.isHashing();
    int before = groups.size();
    int elements = batch.drain(hashing);
    trial.count(elements, groups.size() - before);
    if (groups.isFull()
        || hashing != trial.isHashing()
        || (!hashing && groups.size() >= UNHASHED_GROUPS)) {
      flush();
    }
  }

  private void flush() throws Exception {
    RecordArena arena = groups.arena();
    for (PrimitiveIterator.OfInt addresses = arena.addresses(); addresses.hasNext(); ) {
      int address = addresses.nextInt();
      groups.write(arena.page(address), RecordArena.offset(address), output);
    }
    groups.clear();
    trial.emptied();
  }
}
