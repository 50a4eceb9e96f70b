package io.millrace.tasktracker.shuffle;

import io.millrace.core.bytes.Bytes;
import io.millrace.core.page.Records;
import io.millrace.core.task.TaskMemory;
import io.millrace.tasktracker.sort.RecordArena;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A hash table from partition and key to the latest such record in an arena. A record whose value
 * can be folded into that one, or repeats it, is absorbed and never has to be sorted.
 */
final class CombiningTable {
  private static final int FIRST_SLOTS = 1 << 9;
  private static final int MAX_SLOTS = 1 << 30;
  private static final long MULTIPLIER = 0x9e3779b97f4a7c15L;

  /** The table is given up if, after so many records, it has absorbed less than an eighth. */
  private static final int TRIAL_RECORDS = 1 << 18;

  private final TaskMemory memory;
  private final RecordArena arena;
  private final Combiner.@Nullable Fold fold;
  private final int[] hashes = new int[RecordBatch.CAPACITY];
  private final int[] candidates = new int[RecordBatch.CAPACITY];

  /** A hash above an address, which notes keep from ever being 0. Probed linearly. */
  private long[] slots = new long[0];

  private int keys;
  private long seen;
  private long folded;

  @SuppressWarnings("unused") // Keeps the compiler from removing the loads that fill the cache.
  private int fetched;

  CombiningTable(TaskMemory memory, RecordArena arena, Combiner.@Nullable Fold fold) {
    this.memory = memory;
    this.arena = arena;
    this.fold = fold;
  }

  boolean paysOff() {
    return seen < TRIAL_RECORDS || seen - arena.records() > seen / 8;
  }

  /** With room for the table to double. */
  long bytes() {
    return 3L * Long.BYTES * slots.length;
  }

  /** Works in three rounds, so that the cache misses of a whole batch overlap. */
  void add(RecordBatch batch) throws IOException {
    int size = batch.size();
    if (keys + size > slots.length / 2 && slots.length < MAX_SLOTS) {
      grow();
    }
    hashKeys(batch);
    fetch(size);
    for (int i = 0; i < size; i++) {
      insert(batch, i);
    }
    seen += size;
  }

  /** Forgets the arena's records, and returns how many others were folded into them. */
  long clear() {
    memory.free(slots);
    slots = new long[0];
    keys = 0;
    seen = 0;
    long count = folded;
    folded = 0;
    return count;
  }

  private void hashKeys(RecordBatch batch) {
    byte[] bytes = batch.bytes();
    for (int i = 0; i < batch.size(); i++) {
      int offset = batch.start(i);
      int length = batch.keyLength(i);
      long hash = ((long) batch.partition(i) << 32 | length) * MULTIPLIER;
      for (; length > 2 * Long.BYTES; offset += Long.BYTES, length -= Long.BYTES) {
        hash = mix(hash, Bytes.getLittleEndianLong(bytes, offset));
      }
      hash = mix(hash, Bytes.lowWord(bytes, offset, length));
      hash = mix(hash, Bytes.lowWord(bytes, offset + Long.BYTES, length - Long.BYTES));
      hashes[i] = (int) hash;
    }
  }

  private static long mix(long hash, long word) {
    long input = hash + word;
    return Math.multiplyHigh(input, MULTIPLIER) ^ (input * MULTIPLIER);
  }

  private void fetch(int size) {
    if (keys == 0) {
      return;
    }
    int mask = slots.length - 1;
    for (int i = 0; i < size; i++) {
      candidates[i] = (int) slots[hashes[i] & mask];
    }
    int sum = 0;
    for (int i = 0; i < size; i++) {
      sum += arena.page(candidates[i])[RecordArena.offset(candidates[i])];
    }
    fetched = sum;
  }

  private void insert(RecordBatch batch, int record) throws IOException {
    int hash = hashes[record];
    int mask = slots.length - 1;
    int slot = hash & mask;
    for (long entry = slots[slot]; ; entry = slots[slot]) {
      if (entry == 0) {
        keys++;
        break;
      }
      if ((int) (entry >>> 32) == hash) {
        byte[] page = arena.page((int) entry);
        int held = RecordArena.offset((int) entry);
        if (absorb(page, held, batch, record)) {
          return;
        }
        if (startsAlike(page, held, batch, record, batch.keyLength(record))) {
          break;
        }
      }
      slot = (slot + 1) & mask;
    }
    slots[slot] = (long) hash << 32 | Integer.toUnsignedLong(Notes.append(arena, batch, record));
  }

  /** Whether the partitions, the keys' lengths and the first {@code length} bytes are the same. */
  private static boolean startsAlike(
      byte[] page, int held, RecordBatch batch, int record, int length) {
    return Records.keyLength(page, held) == batch.keyLength(record)
        && Notes.partition(page, held) == batch.partition(record)
        && Bytes.equal(
            page, Records.keyOffset(page, held), batch.bytes(), batch.start(record), length);
  }

  private boolean absorb(byte[] page, int held, RecordBatch batch, int record) {
    int keyLength = batch.keyLength(record);
    int valueLength = batch.valueLength(record);
    int compared = fold != null ? keyLength : keyLength + valueLength;
    if (Records.valueLength(page, held) != valueLength
        || !startsAlike(page, held, batch, record, compared)) {
      return false;
    }
    if (fold == null) {
      return Notes.addCopy(page, held);
    }
    int heldValue = Records.keyOffset(page, held) + keyLength;
    fold.fold(page, heldValue, batch.bytes(), batch.start(record) + keyLength);
    folded++;
    return true;
  }

  private void grow() throws IOException {
    long[] old = slots;
    int length = Math.max(FIRST_SLOTS, 2 * old.length);
    // A power of two is never rounded up.
    slots = memory.allocateLongs(length);
    Arrays.fill(slots, 0);
    for (long entry : old) {
      if (entry != 0) {
        int slot = (int) (entry >>> 32) & (length - 1);
        while (slots[slot] != 0) {
          slot = (slot + 1) & (length - 1);
        }
        slots[slot] = entry;
      }
    }
    memory.free(old);
  }
}
