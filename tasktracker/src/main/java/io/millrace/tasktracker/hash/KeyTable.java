package io.millrace.tasktracker.hash;

import io.millrace.core.bytes.Bytes;
import io.millrace.core.page.Records;
import io.millrace.core.task.TaskMemory;
import io.millrace.tasktracker.sort.RecordArena;
import java.io.IOException;
import java.util.Arrays;

/**
 * A hash table from key bytes to the address of one record in an arena.
 *
 * <p>The owner works on a few hundred keys at a time, so that their cache misses overlap. It takes
 * the low half of each {@link KeyHash}, calls {@link #reserve} if it may insert, then {@link
 * #prefetch}, and then for each key either {@link #find}, or {@link #slotOf} and perhaps {@link
 * #put}. To keep several records under one key, it notes the slot's earlier address in each new
 * record, or links the new record behind the first.
 *
 * <p>Any number of threads may look keys up while none changes the table, but {@link #prefetch} is
 * for one at a time.
 */
public final class KeyTable {
  /** The address of a key that the table does not hold. No record has it. */
  public static final int ABSENT = -1;

  private static final int MIN_SLOTS = 1 << 4;
  private static final int MAX_SLOTS = 1 << 30;

  /** A table with fewer keys stays in the cache together with its records. */
  private static final int CACHED_KEYS = 1 << 10;

  private static final long[] NO_SLOTS = new long[1];

  private final TaskMemory memory;
  private final RecordArena arena;

  /** A hash with its top bit set above an address, or 0. Probed linearly, and at most half full. */
  private long[] slots = NO_SLOTS;

  private int keys;
  private int[] candidates = new int[0];

  @SuppressWarnings("unused") // Keeps the compiler from removing the loads that fill the cache.
  private int fetched;

  public KeyTable(TaskMemory memory, RecordArena arena) {
    this.memory = memory;
    this.arena = arena;
  }

  public int keys() {
    return keys;
  }

  /** The memory that the table holds, with room for it to double. */
  public long bytes() {
    return 3L * Long.BYTES * (slots.length & ~1);
  }

  /** Makes room for {@code more} new keys, which ends every slot number. */
  public void reserve(int more) throws IOException {
    long needed = 2L * keys + 2L * more;
    if (needed > slots.length && slots.length < MAX_SLOTS) {
      resize((int) Math.max(MIN_SLOTS, Math.min(MAX_SLOTS, Long.highestOneBit(2 * needed - 1))));
    }
  }

  /** Brings the slots and records of the first {@code count} hashes into the cache. */
  public void prefetch(int[] hashes, int count) {
    if (keys < CACHED_KEYS) {
      return;
    }
    // Two short loops let the processor run further ahead than one long one.
    if (candidates.length < count) {
      candidates = new int[count];
    }
    int[] addresses = candidates;
    long[] table = slots;
    int mask = table.length - 1;
    for (int i = 0; i < count; i++) {
      // An empty slot gives the address 0, which lies in the first page.
      addresses[i] = (int) table[hashes[i] & mask];
    }
    int sum = 0;
    for (int i = 0; i < count; i++) {
      sum += arena.page(addresses[i])[RecordArena.offset(addresses[i])];
    }
    fetched = sum;
  }

  /** As {@link #prefetch}, for an owner that fetches the records itself through {@link #guess}. */
  public void prefetchSlots(int[] hashes, int count) {
    long[] table = slots;
    int mask = table.length - 1;
    int sum = 0;
    for (int i = 0; i < count; i++) {
      sum += (int) table[hashes[i] & mask];
    }
    fetched = sum;
  }

  /** What {@link #find} most likely gives for a key with this hash. Reads no record. */
  public int guess(int hash) {
    return addressAt(guessSlot(hash));
  }

  /** As {@link #slotOf}, except that the slot may hold another key with the same hash. */
  public int guessSlot(int hash) {
    long[] table = slots;
    int mask = table.length - 1;
    int slot = hash & mask;
    while ((int) (table[slot] >>> 32) != (hash | Integer.MIN_VALUE) && table[slot] != 0) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  /** The address of a key's record, or {@link #ABSENT}. */
  public int find(int hash, byte[] bytes, int offset, int length) {
    return addressAt(slotOf(hash, bytes, offset, length));
  }

  /** The slot that holds a key, or else the empty one that would. */
  public int slotOf(int hash, byte[] bytes, int offset, int length) {
    long[] table = slots;
    int mask = table.length - 1;
    int tag = hash | Integer.MIN_VALUE;
    for (int slot = hash & mask; ; slot = (slot + 1) & mask) {
      long entry = table[slot];
      if ((int) (entry >>> 32) == tag ? hasKey((int) entry, bytes, offset, length) : entry == 0) {
        return slot;
      }
    }
  }

  /** The address in a slot, or {@link #ABSENT}. */
  public int addressAt(int slot) {
    long entry = slots[slot];
    return entry == 0 ? ABSENT : (int) entry;
  }

  /** Points the slot just given for a key at a record with that key. */
  public void put(int slot, int hash, int address) {
    if (slots[slot] == 0) {
      keys++;
    }
    slots[slot] = (long) (hash | Integer.MIN_VALUE) << 32 | Integer.toUnsignedLong(address);
  }

  /** Forgets all keys and gives the memory back. The arena is the owner's to clear. */
  public void clear() {
    replaceSlots(NO_SLOTS);
    keys = 0;
  }

  private boolean hasKey(int address, byte[] bytes, int offset, int length) {
    byte[] page = arena.page(address);
    int record = RecordArena.offset(address);
    return Records.keyLength(page, record) == length
        && Bytes.equal(page, Records.keyOffset(page, record), bytes, offset, length);
  }

  private void resize(int length) throws IOException {
    // A power of two is never rounded up.
    long[] larger = memory.allocateLongs(length);
    Arrays.fill(larger, 0);
    for (long entry : slots) {
      if (entry != 0) {
        int slot = (int) (entry >>> 32) & (length - 1);
        while (larger[slot] != 0) {
          slot = (slot + 1) & (length - 1);
        }
        larger[slot] = entry;
      }
    }
    replaceSlots(larger);
  }

  private void replaceSlots(long[] next) {
    if (slots != NO_SLOTS) {
      memory.free(slots);
    }
    slots = next;
  }
}
