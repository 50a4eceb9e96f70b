package io.millrace.tasktracker.sort;

import io.millrace.core.page.Page;
import io.millrace.core.page.RecordCursor;
import io.millrace.core.page.Records;
import io.millrace.core.task.TaskMemory;
import java.io.IOException;

/** Packs records into pages, which start small so that a few records cost little. */
public final class PageWriter {
  private static final int FIRST_PAGE_SIZE = 2 << 10;
  private static final int GROWTH = 8;
  private static final byte[] NO_PAGE = new byte[0];

  /** Takes over each finished page. */
  public interface Target {
    void accept(Page page) throws IOException;
  }

  private final TaskMemory memory;
  private final int maxPageSize;
  private final Target target;
  private byte[] page = NO_PAGE;
  private int length;
  private int records;
  private int nextPageSize;
  private boolean startsRun = true;

  public PageWriter(TaskMemory memory, int maxPageSize, Target target) {
    this.memory = memory;
    this.maxPageSize = maxPageSize;
    this.target = target;
    nextPageSize = Math.min(FIRST_PAGE_SIZE, maxPageSize);
  }

  /** Appends the key at {@code from} and the value that follows it. */
  public void write(byte[] source, int from, int keyLength, int valueLength) throws IOException {
    int size = Records.size(keyLength, valueLength);
    if (size > page.length - length) {
      startPage(size);
    }
    length = Records.write(page, length, source, from, keyLength, valueLength);
    records++;
  }

  /** Appends all that a cursor has left. */
  public void writeAll(RecordCursor cursor) throws IOException {
    while (cursor.next()) {
      for (int copy = cursor.copies(); copy > 0; copy--) {
        write(cursor.bytes(), cursor.keyOffset(), cursor.keyLength(), cursor.valueLength());
      }
    }
  }

  /** Hands over the page in hand. The next record starts a new run. */
  public void endRun() throws IOException {
    finishPage();
    startsRun = true;
  }

  private void startPage(int needed) throws IOException {
    finishPage();
    page = memory.allocate(Math.max(needed, nextPageSize));
    nextPageSize = Math.min(nextPageSize * GROWTH, maxPageSize);
  }

  private void finishPage() throws IOException {
    if (records == 0) {
      return;
    }
    byte[] bytes = page;
    if (length < page.length / 2) {
      bytes = memory.allocate(length);
      System.arraycopy(page, 0, bytes, 0, length);
      memory.free(page);
    }
    Page finished = new Page(bytes, length, records, startsRun);
    page = NO_PAGE;
    length = 0;
    records = 0;
    startsRun = false;
    target.accept(finished);
  }
}
