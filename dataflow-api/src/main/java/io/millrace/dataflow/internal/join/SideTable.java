package io.millrace.dataflow.internal.join;

import io.millrace.core.bytes.Bytes;
import io.millrace.core.page.Records;
import io.millrace.core.task.Pulse;
import io.millrace.core.task.TaskMemory;
import io.millrace.dataflow.internal.codec.Codec;
import io.millrace.dataflow.internal.step.StepContext;
import io.millrace.tasktracker.hash.KeyHash;
import io.millrace.tasktracker.hash.KeyTable;
import io.millrace.tasktracker.shuffle.RecordBatch;
import io.millrace.tasktracker.sort.PageCursor;
import io.millrace.tasktracker.sort.RecordArena;
import java.io.IOException;
import java.util.PrimitiveIterator;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a join's side, each known by its address and found by key.
 *
 * <p>In front of a row lie a mark and the address of the next row with its key. These links form a
 * ring, and the table points at the last row, so both adding and reading keep the side's order.
 */
final class SideTable {
  private static final int LINK = -Integer.BYTES;
  private static final int MARK = LINK - 1;
  private static final int BATCH = RecordBatch.CAPACITY;
  private static final int TRIAL_ROWS = 16 * BATCH;
  private static final int CACHE_LINE = 64;

  /** Up to four slots, and the room to double that {@link KeyTable#bytes} counts. */
  private static final long MAX_TABLE_BYTES_A_KEY = 3 * 4 * Long.BYTES;

  /** A table with fewer rows mostly stays in a core's own cache. */
  private static final int CACHED_ROWS = 1 << 14;

  private final StepContext context;
  private final boolean holdsValues;
  private final TaskMemory memory;
  private final Pulse pulse;
  private final Codec keys;
  private final Codec values;
  private final RecordArena arena;
  private final KeyTable table;
  private final int[] batchRows = new int[BATCH];
  private final int[] batchHashes = new int[BATCH];
  private final int[] fetchedRows = new int[BATCH];
  private final int[] ringEnds = new int[BATCH];
  private @Nullable KeyFilter filter;
  private int rowLength;

  @SuppressWarnings("unused") // Keeps the compiler from removing the loads that fill the cache.
  private int fetched;

  SideTable(StepContext context, boolean holdsValues) {
    this.context = context;
    this.holdsValues = holdsValues;
    memory = context.task().memory();
    pulse = context.task().pulse();
    keys = context.newCodec();
    values = context.newCodec();
    arena = new RecordArena(memory, -MARK);
    table = new KeyTable(memory, arena);
  }

  /** Reads the side. If it does not fit, holds nothing and returns false. */
  boolean load() throws IOException {
    if (copyRows() && indexRows()) {
      return true;
    }
    clear();
    return false;
  }

  boolean outgrowsCache() {
    return rowCount() > CACHED_ROWS;
  }

  int rowCount() {
    return arena.records();
  }

  /** Makes {@link #mayContain} false for most absent keys, at the price of a pass over the rows. */
  void addFilter() throws IOException {
    if (filter == null) {
      filter = new KeyFilter(memory, table.keys());
      for (PrimitiveIterator.OfInt rows = rows(); rows.hasNext(); ) {
        filter.add(hash(rows.nextInt()));
      }
    }
  }

  /** False only if no row has a key with this hash. */
  boolean mayContain(long hash) {
    return filter == null || filter.mayContain(hash);
  }

  /**
   * Brings up to {@code rowsEach} rows of each key into the cache, with their misses overlapped.
   */
  void prefetch(int[] hashes, int count, int rowsEach) {
    if (!outgrowsCache()) {
      return;
    }
    table.prefetchSlots(hashes, count);
    int rings = 0;
    for (int i = 0; i < count; i++) {
      fetchedRows[rings] = table.guess(hashes[i]);
      ringEnds[rings] = fetchedRows[rings];
      rings += fetchedRows[rings] == KeyTable.ABSENT ? 0 : 1;
    }
    touch(rings);
    for (int round = 1; round < rowsEach && rings > 0; round++) {
      int unfinished = 0;
      for (int i = 0; i < rings; i++) {
        fetchedRows[unfinished] = rowAfter(fetchedRows[i]);
        ringEnds[unfinished] = ringEnds[i];
        unfinished += fetchedRows[unfinished] == ringEnds[i] ? 0 : 1;
      }
      rings = unfinished;
      touch(rings);
    }
  }

  /** The last row with a key, or {@link KeyTable#ABSENT}. */
  int lastRow(int hash, byte[] bytes, int offset, int length) {
    return table.find(hash, bytes, offset, length);
  }

  /** The next row with the same key, and after the last the first. */
  int rowAfter(int row) {
    return Bytes.getInt(arena.page(row), RecordArena.offset(row) + LINK);
  }

  /** All rows in the side's order. */
  PrimitiveIterator.OfInt rows() {
    return arena.addresses();
  }

  /** Marks every row with this one's key. */
  void markAll(int first) {
    for (int row = first; !isMarked(row); row = rowAfter(row)) {
      arena.page(row)[RecordArena.offset(row) + MARK] = 1;
    }
  }

  boolean isMarked(int row) {
    return arena.page(row)[RecordArena.offset(row) + MARK] != 0;
  }

  @Nullable Object key(int row) {
    byte[] page = arena.page(row);
    return keys.readKey(page, Records.keyOffset(page, RecordArena.offset(row)));
  }

  @Nullable Object value(int row) {
    byte[] page = arena.page(row);
    int record = RecordArena.offset(row);
    int value = Records.keyOffset(page, record) + Records.keyLength(page, record);
    return values.readValue(page, value, Records.valueLength(page, record));
  }

  void clear() {
    if (filter != null) {
      filter.free(memory);
      filter = null;
    }
    table.clear();
    arena.clear();
  }

  private boolean copyRows() throws IOException {
    long limit = context.memory();
    try (PageCursor side = new PageCursor(context.side().pages(), pulse)) {
      while (side.next()) {
        int valueLength = holdsValues ? side.valueLength() : 0;
        if (arena.isFull(limit - side.keyLength() - valueLength)) {
          return false;
        }
        arena.append(side.bytes(), side.keyOffset(), side.keyLength(), valueLength);
      }
    }
    return true;
  }

  private boolean indexRows() throws IOException {
    long room = context.memory() - arena.bytes() - KeyFilter.MAX_BYTES_A_KEY * rowCount();
    rowLength = (int) Math.min(2 * CACHE_LINE, arena.bytes() / Math.max(1, rowCount()));
    int indexed = 0;
    for (PrimitiveIterator.OfInt rows = rows(); rows.hasNext(); ) {
      pulse.beat();
      if (table.bytes() > room) {
        return false;
      }
      int count = 0;
      for (; count < BATCH && rows.hasNext(); count++) {
        batchRows[count] = rows.nextInt();
        batchHashes[count] = (int) hash(batchRows[count]);
      }
      if (table.keys() < indexed) {
        table.reserve(count);
        prefetch(batchHashes, count, 1);
      } else {
        // Keys that have not repeated yet probably never will: each takes a slot, and meets no row.
        boolean allFit = MAX_TABLE_BYTES_A_KEY * rowCount() <= room;
        table.reserve(indexed >= TRIAL_ROWS && allFit ? rowCount() - indexed : count);
        table.prefetchSlots(batchHashes, count);
      }
      for (int i = 0; i < count; i++) {
        insert(batchRows[i], batchHashes[i]);
      }
      indexed += count;
    }
    return true;
  }

  private long hash(int row) {
    byte[] page = arena.page(row);
    int record = RecordArena.offset(row);
    return KeyHash.of(page, Records.keyOffset(page, record), Records.keyLength(page, record));
  }

  /** Reads one byte of each cache line that the rows being fetched probably cover. */
  private void touch(int count) {
    int sum = 0;
    for (int distance = 0; distance < rowLength + CACHE_LINE; distance += CACHE_LINE) {
      int reach = MARK + Math.min(distance, rowLength);
      for (int i = 0; i < count; i++) {
        byte[] page = arena.page(fetchedRows[i]);
        sum += page[Math.min(RecordArena.offset(fetchedRows[i]) + reach, page.length - 1)];
      }
    }
    fetched = sum;
  }

  private void insert(int row, int hash) {
    byte[] page = arena.page(row);
    int record = RecordArena.offset(row);
    int slot =
        table.slotOf(hash, page, Records.keyOffset(page, record), Records.keyLength(page, record));
    int last = table.addressAt(slot);
    page[record + MARK] = 0;
    if (last == KeyTable.ABSENT) {
      link(row, row);
    } else {
      link(row, rowAfter(last));
      link(last, row);
    }
    table.put(slot, hash, row);
  }

  private void link(int row, int nextRow) {
    Bytes.putInt(arena.page(row), RecordArena.offset(row) + LINK, nextRow);
  }
}
