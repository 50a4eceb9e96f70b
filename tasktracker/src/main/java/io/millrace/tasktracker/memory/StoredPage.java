package io.millrace.tasktracker.memory;

import io.millrace.core.page.Page;
import io.millrace.core.page.PageOrigin;
import java.io.IOException;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A page that lies in memory or on local disk. Any number of readers may pin it at once. */
public final class StoredPage {
  private static final long NOT_ON_DISK = -1;

  private final MemoryBudget budget;
  private final SpillFile file;
  private final PageOrigin origin;
  private final int length;
  private final int records;
  private final boolean startsRun;
  private byte @Nullable [] bytes;
  private long position = NOT_ON_DISK;
  private int pins;
  private boolean discarded;

  StoredPage(MemoryBudget budget, SpillFile file, PageOrigin origin, Page page) {
    this.budget = budget;
    this.file = file;
    this.origin = origin;
    bytes = page.bytes();
    length = page.length();
    records = page.records();
    startsRun = page.startsRun();
  }

  public int length() {
    return length;
  }

  int records() {
    return records;
  }

  boolean startsRun() {
    return startsRun;
  }

  /** The page in memory, to be read until {@link #unpin}. */
  public Page pin(LongConsumer spilled) throws IOException {
    byte[] resident = pinIfResident();
    // Allocating may evict another page, so it happens without this one's lock.
    return page(resident != null ? resident : pinFromDisk(budget.allocate(length, spilled)));
  }

  public synchronized void unpin() {
    pins--;
    settle();
  }

  synchronized void discard() {
    discarded = true;
    settle();
  }

  /** Moves the page to disk unless it was pinned or dropped meanwhile, and counts its records. */
  synchronized int evict() throws IOException {
    try {
      if (bytes == null || pins > 0) {
        return 0;
      }
      position = file.write(origin, page(bytes));
      return records;
    } finally {
      settle();
    }
  }

  private synchronized byte @Nullable [] pinIfResident() throws IOException {
    if (discarded) {
      throw new IOException("The page has been dropped");
    }
    if (bytes != null && pins++ == 0) {
      budget.setEvictable(this, false);
    }
    return bytes;
  }

  private synchronized byte[] pinFromDisk(byte[] array) throws IOException {
    try {
      byte[] resident = pinIfResident();
      if (resident != null) {
        budget.free(array);
        return resident;
      }
      file.read(position, origin, size -> array);
    } catch (IOException e) {
      budget.free(array);
      throw e;
    }
    bytes = array;
    pins++;
    return array;
  }

  /** An unpinned page stays in memory only while that is its one copy. */
  private void settle() {
    if (bytes == null || pins > 0) {
      return;
    }
    boolean needed = !discarded && position == NOT_ON_DISK;
    budget.setEvictable(this, needed);
    if (!needed) {
      budget.free(bytes);
      bytes = null;
    }
  }

  private Page page(byte[] array) {
    return new Page(array, length, records, startsRun);
  }
}
