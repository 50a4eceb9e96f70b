package io.millrace.tasktracker.sort;

import io.millrace.core.page.RecordCursor;
import io.millrace.core.page.Records;
import io.millrace.core.task.IdleCores;
import io.millrace.core.task.TaskContext;
import io.millrace.tasktracker.order.KeyOrder;
import io.millrace.tasktracker.order.NormalizedOrder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The records of an arena in key order, within each of their partitions. Records never move. */
public final class SortedIndex implements AutoCloseable {
  static final int BYTES_PER_RECORD = 2 * Long.BYTES;

  private static final int PAGES_A_STEP = 32;

  private final TaskContext context;
  private final RecordArena arena;
  private final KeyOrder order;
  private final List<SharedWork> sortings = new ArrayList<>();
  private @Nullable ComparisonSort blockSort;
  private long[] entries;
  private long[] scratch;
  private int[] partitionStarts;

  /** Indexes the arena as one partition. The arena must not change until this is closed. */
  public SortedIndex(TaskContext context, RecordArena arena, KeyOrder order) throws IOException {
    this.context = context;
    this.arena = arena;
    this.order = order;
    entries = context.memory().allocateLongs(arena.records());
    scratch = context.memory().allocateLongs(arena.records());
    partitionStarts = new int[] {0, arena.records()};
    List<Runnable> steps = new ArrayList<>();
    int indexed = 0;
    for (int page = 0; page < arena.pageCount(); page++) {
      if (page % PAGES_A_STEP == 0) {
        int firstPage = page;
        int firstEntry = indexed;
        steps.add(() -> indexPages(firstPage, firstEntry));
      }
      indexed += arena.recordsIn(page);
    }
    new SharedWork(context.idleCores(), steps).completeAll();
  }

  /** Divides the records into partitions, by a function of their addresses. */
  public void partition(int partitions, IntUnaryOperator partitionAt) {
    if (partitions == 1) {
      return;
    }
    int[] starts = new int[partitions + 1];
    for (int i = 0; i < arena.records(); i++) {
      starts[partitionAt.applyAsInt((int) entries[i]) + 1]++;
    }
    for (int partition = 0; partition < partitions; partition++) {
      starts[partition + 1] += starts[partition];
    }
    int[] next = Arrays.copyOf(starts, partitions);
    long[] divided = scratch;
    for (int i = 0; i < arena.records(); i++) {
      divided[next[partitionAt.applyAsInt((int) entries[i])]++] = entries[i];
    }
    scratch = entries;
    entries = divided;
    partitionStarts = starts;
  }

  public boolean isEmpty(int partition) {
    return partitionStarts[partition] == partitionStarts[partition + 1];
  }

  /**
   * Reads a partition in order. With a normalized order it is sorted piece by piece as it is read,
   * so that records which the sort had to look at are still in the cache.
   *
   * @param copiesAt how many records the one at an address stands for; null if always one
   */
  public RecordCursor read(int partition, @Nullable IntUnaryOperator copiesAt) {
    int from = partitionStarts[partition];
    int to = partitionStarts[partition + 1];
    return order instanceof NormalizedOrder normalized
        ? readByRadix(normalized, from, to, copiesAt)
        : readByMerging(from, to, copiesAt);
  }

  @Override
  public void close() {
    // The arrays will be reused, so no other core may still be sorting in them.
    sortings.forEach(SharedWork::cancel);
    context.memory().free(entries);
    context.memory().free(scratch);
  }

  private RecordCursor readByRadix(
      NormalizedOrder normalized, int from, int to, @Nullable IntUnaryOperator copiesAt) {
    List<Runnable> pieces = new ArrayList<>();
    List<Integer> pieceEnds = new ArrayList<>();
    int[] ranges = new PrefixSort(arena, normalized, entries, scratch).divide(from, to);
    int first = 0;
    for (int next = 3; next <= ranges.length; next += 3) {
      if (next == ranges.length || ranges[next + 1] - ranges[first] > PrefixSort.CACHE_ENTRIES) {
        int[] piece = Arrays.copyOfRange(ranges, first, next);
        pieces.add(() -> sortRanges(normalized, piece));
        pieceEnds.add(ranges[next - 2]);
        first = next;
      }
    }
    SharedWork sorting = new SharedWork(context.idleCores(), pieces);
    sortings.add(sorting);
    return new IndexCursor(arena, entries, from, to, sorting, pieceEnds, copiesAt);
  }

  /** Each key is prepared twice: for the sort of its block, and for the merge of all blocks. */
  private RecordCursor readByMerging(int from, int to, @Nullable IntUnaryOperator copiesAt) {
    if (blockSort == null) {
      blockSort = new ComparisonSort(arena, order, context.pulse());
    }
    SharedWork nothing = new SharedWork(IdleCores.NONE, List.of());
    List<RecordCursor> blocks = new ArrayList<>();
    int start = from;
    do {
      int end = blockSort.sortBlock(entries, scratch, start, to);
      blocks.add(new IndexCursor(arena, entries, start, end, nothing, List.of(), copiesAt));
      start = end;
    } while (start < to);
    return blocks.size() == 1 ? blocks.get(0) : new MergeCursor(blocks, order, context.pulse());
  }

  private void sortRanges(NormalizedOrder normalized, int[] ranges) {
    PrefixSort sort = new PrefixSort(arena, normalized, entries, scratch);
    for (int i = 0; i < ranges.length; i += 3) {
      sort.sort(ranges[i], ranges[i + 1], ranges[i + 2]);
    }
  }

  private void indexPages(int firstPage, int firstEntry) {
    int entry = firstEntry;
    int end = Math.min(arena.pageCount(), firstPage + PAGES_A_STEP);
    for (int page = firstPage; page < end; page++) {
      indexPage(page, entry);
      entry += arena.recordsIn(page);
    }
  }

  private void indexPage(int page, int firstEntry) {
    NormalizedOrder normalized = order instanceof NormalizedOrder known ? known : null;
    byte[] bytes = arena.page(RecordArena.address(page, 0));
    int end = firstEntry + arena.recordsIn(page);
    int record = arena.noteSize();
    for (int i = firstEntry; i < end; i++) {
      int key = Records.keyOffset(bytes, record);
      int keyLength = Records.keyLength(bytes, record);
      long word = normalized == null ? 0 : normalized.word(bytes, key, keyLength, 0);
      entries[i] = PrefixSort.entry(word, RecordArena.address(page, record));
      record = key + keyLength + Records.valueLength(bytes, record) + arena.noteSize();
    }
  }
}
