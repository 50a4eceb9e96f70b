package io.millrace.dataflow.internal.aggregate;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.ByteSource;
import io.millrace.core.bytes.Bytes;
import io.millrace.core.page.RecordCursor;
import io.millrace.core.page.Records;
import io.millrace.core.task.TaskContext;
import io.millrace.core.task.TaskMemory;
import io.millrace.dataflow.internal.codec.Codec;
import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.RecordTarget;
import io.millrace.dataflow.internal.step.StepContext;
import io.millrace.tasktracker.order.BytesOrder;
import io.millrace.tasktracker.sort.PageWriter;
import io.millrace.tasktracker.sort.RecordArena;
import io.millrace.tasktracker.sort.SortedIndex;
import io.millrace.tasktracker.sort.SortedRuns;
import java.util.Arrays;
import java.util.PrimitiveIterator;
import org.jspecify.annotations.Nullable;

/**
 * Brings a partition's groups to their results. A table that outgrows its memory becomes a sorted
 * run of states. The merge of such runs is stable, so a key's states still meet in their order.
 */
final class FinalGroups {
  private final GroupTable groups;
  private final TaskContext task;
  private final long memoryLimit;
  private final Codec codec;
  private final Receiver next;
  private @Nullable SortedRuns runs;
  private int expectedGroups;

  FinalGroups(GroupTable groups, StepContext context, Receiver next) {
    this.groups = groups;
    this.next = next;
    task = context.task();
    memoryLimit = context.memory();
    codec = context.newCodec();
  }

  /** Hash partitions are alike, so the last one tells how large a table the next will need. */
  void start() throws Exception {
    groups.clear();
    runs = null;
    groups.expect(expectedGroups);
  }

  void spillIfFull() throws Exception {
    if (groups.isFull()) {
      spill();
    }
  }

  void emitAll() throws Exception {
    if (runs == null) {
      expectedGroups = groups.size();
      emitTable();
    } else {
      expectedGroups = 0;
      emitRuns(spill().merge(null, memoryLimit));
    }
    groups.clear();
  }

  private SortedRuns spill() throws Exception {
    BytesOrder order = BytesOrder.afterHeader(0);
    SortedRuns spilled = runs != null ? runs : new SortedRuns(task, order);
    runs = spilled;
    TaskMemory memory = task.memory();
    PageWriter run =
        new PageWriter(memory, memory.pageSize(), page -> spilled.add(memory.store(page)));
    RecordTarget target = run::write;
    try (SortedIndex index = new SortedIndex(task, groups.arena(), order)) {
      RecordCursor sorted = index.read(0, null);
      while (sorted.next()) {
        // A group's record has no value.
        int record = sorted.valueOffset() - Records.size(sorted.keyLength(), 0);
        groups.write(sorted.bytes(), record, target);
      }
    }
    run.endRun();
    groups.clear();
    return spilled;
  }

  private void emitTable() throws Exception {
    RecordArena arena = groups.arena();
    for (PrimitiveIterator.OfInt addresses = arena.addresses(); addresses.hasNext(); ) {
      int address = addresses.nextInt();
      byte[] page = arena.page(address);
      int record = RecordArena.offset(address);
      emit(codec.readKey(page, Records.keyOffset(page, record)), page, record);
    }
  }

  private void emitRuns(RecordCursor sorted) throws Exception {
    byte[] state = new byte[groups.workspace().stateWidth()];
    ByteSink key = new ByteSink(64);
    ByteSource stored = new ByteSource();
    boolean more = sorted.next();
    while (more) {
      key.truncate(0);
      key.write(sorted.bytes(), sorted.keyOffset(), sorted.keyLength());
      do {
        stored.point(sorted.bytes(), sorted.valueOffset(), sorted.valueLength());
        groups.fold().merge(state, state.length, stored);
        more = sorted.next();
      } while (more
          && sorted.keyLength() == key.length()
          && Bytes.equal(sorted.bytes(), sorted.keyOffset(), key.array(), 0, key.length()));
      emit(codec.readKey(key.array(), 0), state, state.length);
      Arrays.fill(state, (byte) 0);
      groups.workspace().clearObjects();
    }
  }

  private void emit(@Nullable Object key, byte[] page, int record) throws Exception {
    task.pulse().beat();
    next.accept(key, groups.fold().result(page, record, key));
  }
}
