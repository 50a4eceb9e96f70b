package io.millrace.dataflow.internal.aggregate;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.page.Records;
import io.millrace.core.task.Pulse;
import io.millrace.core.task.TaskContext;
import io.millrace.dataflow.internal.step.RecordTarget;
import io.millrace.dataflow.internal.step.StepContext;
import io.millrace.tasktracker.hash.KeyHash;
import io.millrace.tasktracker.hash.KeyTable;
import io.millrace.tasktracker.sort.RecordArena;
import java.io.IOException;
import java.util.Arrays;

/** The groups that are in memory: a record for each key, with its state in front of it. */
final class GroupTable {
  private final Workspace workspace;
  private final Fold fold;
  private final RecordArena arena;
  private final KeyTable table;
  private final Rows rows;
  private final Pulse pulse;
  private final long memoryLimit;
  private final int[] hashes = new int[Rows.CAPACITY];
  private final ByteSink stored = new ByteSink(64);

  GroupTable(Recipe<?, ?> recipe, StepContext context) {
    TaskContext task = context.task();
    workspace = new Workspace(context::newCodec);
    fold = recipe.open(workspace);
    arena = new RecordArena(task.memory(), workspace.stateWidth());
    table = new KeyTable(task.memory(), arena);
    rows = new Rows(arena);
    pulse = task.pulse();
    memoryLimit = context.memory();
  }

  Workspace workspace() {
    return workspace;
  }

  Fold fold() {
    return fold;
  }

  RecordArena arena() {
    return arena;
  }

  /** The batch in hand. */
  Rows rows() {
    return rows;
  }

  int size() {
    return arena.records();
  }

  boolean isFull() {
    return arena.isFull(memoryLimit - table.bytes() - workspace.objectBytes())
        || workspace.isExhausted();
  }

  /** Saves an empty table from growing step by step. */
  void expect(int groups) throws IOException {
    table.reserve(groups);
  }

  /** Finds or starts the group of each row, whose keys lie in {@code keys}. */
  void locate(byte[] keys) throws IOException {
    pulse.beat();
    int count = rows.count;
    table.reserve(count);
    for (int row = 0; row < count; row++) {
      hashes[row] = (int) KeyHash.of(keys, rows.keyOffsets[row], rows.keyLengths[row]);
    }
    table.prefetch(hashes, count);
    for (int row = 0; row < count; row++) {
      int slot = table.slotOf(hashes[row], keys, rows.keyOffsets[row], rows.keyLengths[row]);
      int address = table.addressAt(slot);
      if (address == KeyTable.ABSENT) {
        address = startGroup(keys, row);
        table.put(slot, hashes[row], address);
      }
      rows.addresses[row] = address;
    }
  }

  /** Gives each row a group of its own, without hashing. */
  void isolate(byte[] keys) throws IOException {
    pulse.beat();
    for (int row = 0; row < rows.count; row++) {
      rows.addresses[row] = startGroup(keys, row);
    }
  }

  /** Writes one group as a record of key and stored state. */
  void write(byte[] page, int record, RecordTarget target) throws Exception {
    pulse.beat();
    int keyLength = Records.keyLength(page, record);
    stored.truncate(0);
    stored.write(page, Records.keyOffset(page, record), keyLength);
    fold.write(page, record, stored);
    target.write(stored.array(), 0, keyLength, stored.length() - keyLength);
  }

  void clear() {
    table.clear();
    arena.clear();
    workspace.clearObjects();
  }

  private int startGroup(byte[] keys, int row) throws IOException {
    int address = arena.append(keys, rows.keyOffsets[row], rows.keyLengths[row], 0);
    int record = RecordArena.offset(address);
    Arrays.fill(arena.page(address), record - workspace.stateWidth(), record, (byte) 0);
    return address;
  }
}
