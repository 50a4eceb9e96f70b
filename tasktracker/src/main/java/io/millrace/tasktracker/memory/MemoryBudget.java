package io.millrace.tasktracker.memory;

import io.millrace.core.page.Page;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A tasktracker's memory. Stored pages fill what the attempts leave, and the oldest go to disk when
 * an attempt asks for more. When none is left to go, the request is granted anyway: attempts keep
 * to their shares, so only a huge record or a tiny budget gets there.
 */
public final class MemoryBudget {
  private static final int MIN_PAGE_SIZE = 512;
  private static final int MIN_PAGES_IN_SHARE = 64;

  private final long capacity;
  private final long share;
  private final int pageSize;
  private final Set<StoredPage> evictable = new LinkedHashSet<>();

  /** Fresh memory is dear, so pages are recycled; softly, as the driver may need the heap. */
  private SoftReference<ArrayDeque<byte[]>> recycled = new SoftReference<>(new ArrayDeque<>());

  private long used;

  public MemoryBudget(long capacity, int slots) {
    this.capacity = capacity;
    share = capacity / slots;
    long fitting = Long.highestOneBit(share / MIN_PAGES_IN_SHARE);
    pageSize = (int) Math.max(MIN_PAGE_SIZE, Math.min(Page.MAX_SIZE, fitting));
  }

  /** The bytes that are allocated, reserved or stored in memory. */
  public synchronized long used() {
    return used;
  }

  long share() {
    return share;
  }

  int pageSize() {
    return pageSize;
  }

  /**
   * An array of at least this size; of a page's size, if that wastes less than a quarter.
   *
   * @param spilled told how many records went to disk to make room
   */
  byte[] allocate(int size, LongConsumer spilled) throws IOException {
    boolean isPage = size <= pageSize && size > pageSize - pageSize / 4;
    int length = isPage ? pageSize : size;
    evictUntilReserved(length, spilled);
    byte[] array = takeRecycled(isPage);
    try {
      return array != null ? array : new byte[length];
    } catch (OutOfMemoryError e) {
      release(length);
      throw e;
    }
  }

  synchronized void free(byte[] array) {
    used -= array.length;
    if (array.length == pageSize) {
      recycledPages().push(array);
    }
  }

  void reserve(long bytes, LongConsumer spilled) throws IOException {
    evictUntilReserved(bytes, spilled);
    takeRecycled(false);
  }

  synchronized void release(long bytes) {
    used -= bytes;
  }

  synchronized void setEvictable(StoredPage page, boolean isEvictable) {
    if (isEvictable) {
      evictable.add(page);
    } else {
      evictable.remove(page);
    }
  }

  private void evictUntilReserved(long bytes, LongConsumer spilled) throws IOException {
    for (StoredPage victim = reserveOrPick(bytes); victim != null; victim = reserveOrPick(bytes)) {
      spilled.accept(victim.evict());
    }
  }

  private synchronized @Nullable StoredPage reserveOrPick(long bytes) {
    if (used + bytes <= capacity || evictable.isEmpty()) {
      used += bytes;
      return null;
    }
    Iterator<StoredPage> oldestFirst = evictable.iterator();
    StoredPage victim = oldestFirst.next();
    oldestFirst.remove();
    return victim;
  }

  /** Takes a recycled page if one is wanted, and lets go of those that no longer fit. */
  private synchronized byte @Nullable [] takeRecycled(boolean wanted) {
    ArrayDeque<byte[]> pages = recycledPages();
    byte[] page = wanted ? pages.poll() : null;
    while (!pages.isEmpty() && used + (long) pages.size() * pageSize > capacity) {
      pages.removeLast();
    }
    return page;
  }

  private ArrayDeque<byte[]> recycledPages() {
    ArrayDeque<byte[]> pages = recycled.get();
    if (pages == null) {
      pages = new ArrayDeque<>();
      recycled = new SoftReference<>(pages);
    }
    return pages;
  }
}
