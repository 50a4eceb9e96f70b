package io.millrace.tasktracker.sort;

import io.millrace.core.page.Page;
import io.millrace.core.page.Records;
import io.millrace.core.task.PageLease;
import io.millrace.core.task.TaskMemory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.PrimitiveIterator;

/**
 * Records held in memory, each known by an int address of page and offset. As unsigned numbers,
 * addresses grow in the order in which records were added.
 */
public final class RecordArena {
  private static final int MAX_PAGES = 1 << (Integer.SIZE - Page.OFFSET_BITS);
  private static final int MAX_RECORDS = 1 << 29;
  private static final int FIRST_PAGE_SIZE = 32 << 10;

  /** Pages that one more step may add before {@link #isFull} is asked again. */
  private static final int SPARE_PAGES = 1024;

  private final TaskMemory memory;
  private final int noteSize;
  private final List<byte[]> allocated = new ArrayList<>();
  private final List<PageLease> adopted = new ArrayList<>();
  private byte[][] pages = new byte[16][];
  private int[] recordCounts = new int[16];
  private int pageCount;
  private int records;
  private long bytes;
  private int tailOffset;
  private int tailLimit;

  /** Each record gets {@code noteSize} bytes in front of its address for the caller's own use. */
  public RecordArena(TaskMemory memory, int noteSize) {
    this.memory = memory;
    this.noteSize = noteSize;
  }

  public static int offset(int address) {
    return address & (Page.MAX_SIZE - 1);
  }

  static int address(int page, int offset) {
    return page << Page.OFFSET_BITS | offset;
  }

  public byte[] page(int address) {
    return pages[address >>> Page.OFFSET_BITS];
  }

  public int records() {
    return records;
  }

  /** The memory that the pages take. */
  public long bytes() {
    return bytes;
  }

  /** The address of each record, in the order in which they were added. */
  public PrimitiveIterator.OfInt addresses() {
    return new Addresses();
  }

  /** Whether the records and their index reach {@code limit} bytes, or addresses run short. */
  public boolean isFull(long limit) {
    return bytes + (long) records * SortedIndex.BYTES_PER_RECORD >= limit
        || pageCount >= MAX_PAGES - SPARE_PAGES
        || records >= MAX_RECORDS;
  }

  /** Copies in a key and the value that follows it, and returns the record's address. */
  public int append(byte[] source, int from, int keyLength, int valueLength) throws IOException {
    int size = noteSize + Records.size(keyLength, valueLength);
    if (size > tailLimit - tailOffset) {
      startPage(size);
    }
    int offset = tailOffset + noteSize;
    tailOffset = Records.write(pages[pageCount - 1], offset, source, from, keyLength, valueLength);
    recordCounts[pageCount - 1]++;
    records++;
    return address(pageCount - 1, offset);
  }

  /** Takes in a page of records without notes: as it is, or copied if it would waste addresses. */
  void adopt(PageLease lease) throws IOException {
    byte[] page = lease.pin();
    int length = lease.length();
    if (length >= memory.pageSize() / 4) {
      adopted.add(lease);
      addPage(page);
    } else {
      if (length > tailLimit - tailOffset) {
        startPage(length);
      }
      System.arraycopy(page, 0, pages[pageCount - 1], tailOffset, length);
      tailOffset += length;
      lease.release();
    }
    recordCounts[pageCount - 1] += lease.records();
    records += lease.records();
  }

  /** Gives all memory back, which ends every address. */
  public void clear() {
    allocated.forEach(memory::free);
    allocated.clear();
    adopted.forEach(PageLease::release);
    adopted.clear();
    Arrays.fill(pages, 0, pageCount, null);
    Arrays.fill(recordCounts, 0, pageCount, 0);
    pageCount = 0;
    records = 0;
    bytes = 0;
    tailOffset = 0;
    tailLimit = 0;
  }

  int pageCount() {
    return pageCount;
  }

  int recordsIn(int page) {
    return recordCounts[page];
  }

  int noteSize() {
    return noteSize;
  }

  private void startPage(int needed) throws IOException {
    int usual = tailLimit == 0 ? Math.min(FIRST_PAGE_SIZE, memory.pageSize()) : memory.pageSize();
    byte[] page = memory.allocate(Math.max(needed, usual));
    allocated.add(page);
    addPage(page);
    tailLimit = page.length;
  }

  private void addPage(byte[] page) {
    if (pageCount == pages.length) {
      pages = Arrays.copyOf(pages, 2 * pageCount);
      recordCounts = Arrays.copyOf(recordCounts, 2 * pageCount);
    }
    pages[pageCount++] = page;
    bytes += page.length;
    tailOffset = 0;
    tailLimit = 0;
  }

  private final class Addresses implements PrimitiveIterator.OfInt {
    private int remaining = records;
    private int page = -1;
    private int remainingInPage;
    private int offset;

    @Override
    public boolean hasNext() {
      return remaining > 0;
    }

    @Override
    public int nextInt() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      if (remainingInPage == 0) {
        remainingInPage = recordCounts[++page];
        offset = 0;
      }
      remaining--;
      remainingInPage--;
      byte[] held = pages[page];
      int record = offset + noteSize;
      int key = Records.keyOffset(held, record);
      offset = key + Records.keyLength(held, record) + Records.valueLength(held, record);
      return address(page, record);
    }
  }
}
