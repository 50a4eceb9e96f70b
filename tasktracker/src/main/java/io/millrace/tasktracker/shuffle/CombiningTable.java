package io.millrace.tasktracker.shuffle;

import io.millrace.core.bytes.Bytes;
import io.millrace.core.page.Records;
import io.millrace.core.task.TaskMemory;
import io.millrace.tasktracker.hash.KeyHash;
import io.millrace.tasktracker.hash.KeyTable;
import io.millrace.tasktracker.sort.RecordArena;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Knows the latest record of each partition and key in an arena. A record whose value can be folded
 * into that one, or repeats it, is absorbed and never has to be sorted.
 */
final class CombiningTable {
  /** The table is given up if, after so many records, it has absorbed less than an eighth. */
  private static final int TRIAL_RECORDS = 1 << 18;

  private static final int PARTITION_STRIDE = 0x61c88647;

  private final RecordArena arena;
  private final KeyTable table;
  private final Combiner.@Nullable Fold fold;
  private final int[] hashes = new int[RecordBatch.CAPACITY];
  private long seen;
  private long folded;

  CombiningTable(TaskMemory memory, RecordArena arena, Combiner.@Nullable Fold fold) {
    this.arena = arena;
    this.fold = fold;
    table = new KeyTable(memory, arena);
  }

  boolean paysOff() {
    return seen < TRIAL_RECORDS || seen - arena.records() > seen / 8;
  }

  /** With room for the table to double. */
  long bytes() {
    return table.bytes();
  }

  void add(RecordBatch batch) throws IOException {
    int size = batch.size();
    table.reserve(size);
    hashKeys(batch);
    table.prefetch(hashes, size);
    for (int i = 0; i < size; i++) {
      insert(batch, i);
    }
    seen += size;
  }

  /** Forgets the arena's records, and returns how many others were folded into them. */
  long clear() {
    table.clear();
    seen = 0;
    long count = folded;
    folded = 0;
    return count;
  }

  /** A partitioner may send one key to several partitions, and each gets a slot of its own. */
  private void hashKeys(RecordBatch batch) {
    byte[] bytes = batch.bytes();
    for (int i = 0; i < batch.size(); i++) {
      int hash = (int) KeyHash.of(bytes, batch.start(i), batch.keyLength(i));
      hashes[i] = hash + batch.partition(i) * PARTITION_STRIDE;
    }
  }

  /** The rare key that takes the slot of another with its hash only leaves more to be sorted. */
  private void insert(RecordBatch batch, int record) throws IOException {
    int hash = hashes[record];
    int slot = table.guessSlot(hash);
    int latest = table.addressAt(slot);
    if (latest == KeyTable.ABSENT
        || !absorb(arena.page(latest), RecordArena.offset(latest), batch, record)) {
      table.put(slot, hash, Notes.append(arena, batch, record));
    }
  }

  private boolean absorb(byte[] page, int held, RecordBatch batch, int record) {
    int keyLength = batch.keyLength(record);
    int valueLength = batch.valueLength(record);
    int heldKey = Records.keyOffset(page, held);
    int compared = fold != null ? keyLength : keyLength + valueLength;
    if (Records.keyLength(page, held) != keyLength
        || Records.valueLength(page, held) != valueLength
        || Notes.partition(page, held) != batch.partition(record)
        || !Bytes.equal(page, heldKey, batch.bytes(), batch.start(record), compared)) {
      return false;
    }
    if (fold == null) {
      return Notes.addCopy(page, held);
    }
    fold.fold(page, heldKey + keyLength, batch.bytes(), batch.start(record) + keyLength);
    folded++;
    return true;
  }
}
