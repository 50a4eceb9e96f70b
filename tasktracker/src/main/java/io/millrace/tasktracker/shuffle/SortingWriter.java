package io.millrace.tasktracker.shuffle;

import io.millrace.core.page.RecordCursor;
import io.millrace.core.task.TaskContext;
import io.millrace.tasktracker.order.KeyOrder;
import io.millrace.tasktracker.sort.PageWriter;
import io.millrace.tasktracker.sort.RecordArena;
import io.millrace.tasktracker.sort.SortedIndex;
import io.millrace.tasktracker.sort.SortedRuns;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Buffers a producer's records, and sends each bufferful as sorted runs, combined if need be. */
final class SortingWriter implements EdgeWriter {
  /** A larger buffer gains little, misses the cache more and keeps consumers waiting. */
  private static final long MAX_BUFFER_BYTES = 256 << 20;

  private final TaskContext context;
  private final PartitionedWriter output;
  private final KeyOrder order;
  private final @Nullable Combiner combiner;
  private final long memoryLimit;
  private final RecordArena arena;
  private final @Nullable CombiningTable table;

  /** For each partition, what did not fit but is to be combined together with what follows. */
  private final SortedRuns[] heldBack;

  private long unsentRecords;
  private long unsentBytes;

  SortingWriter(
      TaskContext context,
      PartitionedWriter output,
      KeyOrder order,
      @Nullable Combiner combiner,
      long memoryLimit) {
    this.context = context;
    this.output = output;
    this.order = order;
    this.combiner = combiner;
    this.memoryLimit = memoryLimit;
    arena = new RecordArena(context.memory(), Notes.SIZE);
    table =
        combiner != null && combiner.groupsEqualBytes()
            ? new CombiningTable(context.memory(), arena, combiner.fold())
            : null;
    heldBack = new SortedRuns[output.partitions()];
    for (int partition = 0; partition < heldBack.length; partition++) {
      heldBack[partition] = new SortedRuns(context, order);
    }
  }

  @Override
  public void write(RecordBatch batch) throws IOException {
    if (table != null && table.paysOff()) {
      table.add(batch);
    } else {
      for (int i = 0; i < batch.size(); i++) {
        Notes.append(arena, batch, i);
      }
    }
    unsentRecords += batch.size();
    unsentBytes += batch.byteCount();
    long limit = Math.min(MAX_BUFFER_BYTES, memoryLimit - memoryLimit / 8);
    if (arena.isFull(limit - (table == null ? 0 : table.bytes()))) {
      empty(combiner != null && combiner.needsAtOnce(unsentRecords, unsentBytes));
    }
  }

  @Override
  public void finish() throws IOException {
    empty(false);
  }

  private void empty(boolean holdBack) throws IOException {
    if (table != null && combiner != null) {
      combiner.countFolded(table.clear());
    }
    try (SortedIndex index = new SortedIndex(context, arena, order)) {
      index.partition(
          heldBack.length, at -> Notes.partition(arena.page(at), RecordArena.offset(at)));
      for (int partition = 0; partition < heldBack.length; partition++) {
        if (index.isEmpty(partition) && heldBack[partition].isEmpty()) {
          continue;
        }
        RecordCursor sorted =
            index.read(partition, at -> Notes.copies(arena.page(at), RecordArena.offset(at)));
        if (holdBack) {
          heldBack[partition].add(sorted);
        } else {
          send(heldBack[partition].merge(sorted, memoryLimit / 8), output.partition(partition));
        }
      }
    }
    arena.clear();
    if (!holdBack) {
      unsentRecords = 0;
      unsentBytes = 0;
    }
  }

  private void send(RecordCursor sorted, PageWriter pages) throws IOException {
    if (combiner == null) {
      pages.writeAll(sorted);
    } else {
      combiner.combine(sorted, pages);
    }
    pages.endRun();
  }
}
