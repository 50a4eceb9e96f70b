package io.millrace.tasktracker.memory;

import io.millrace.core.page.Page;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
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

  /** Held softly, as the driver may need the heap. */
  private SoftReference<SpareArrays> spares = new SoftReference<>(new SpareArrays());

  private long used;

  public MemoryBudget(long capacity, int slots) {
    this.capacity = capacity;
    share = capacity / slots;
    long fitting = Long.highestOneBit(share / MIN_PAGES_IN_SHARE);
    pageSize = (int) Math.max(MIN_PAGE_SIZE, Math.min(Page.MAX_SIZE, fitting));
  }

  /** The bytes that are allocated or stored in memory. */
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
    return obtain(
        length, spilled, spare -> isPage ? spare.takePage() : null, () -> new byte[length]);
  }

  /** Lengths are rounded up by at most a sixteenth, so that similar sorts can reuse an array. */
  long[] allocateLongs(int minimum, LongConsumer spilled) throws IOException {
    int step = Math.max(1, Integer.highestOneBit(minimum) / 16);
    int length = (minimum + step - 1) / step * step;
    return obtain(
        (long) Long.BYTES * length,
        spilled,
        spare -> spare.takeIndex(length),
        () -> new long[length]);
  }

  synchronized void free(byte[] array) {
    used -= array.length;
    if (array.length == pageSize) {
      spares().add(array);
    }
  }

  synchronized void free(long[] array) {
    used -= SpareArrays.size(array);
    spares().add(array);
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

  private <T> T obtain(
      long bytes, LongConsumer spilled, Function<SpareArrays, @Nullable T> reuse, Supplier<T> make)
      throws IOException {
    for (StoredPage victim = reserveOrPick(bytes); victim != null; victim = reserveOrPick(bytes)) {
      spilled.accept(victim.evict());
    }
    T array;
    synchronized (this) {
      array = reuse.apply(spares());
      spares().shrinkTo(capacity - used);
    }
    try {
      return array != null ? array : make.get();
    } catch (OutOfMemoryError e) {
      release(bytes);
      throw e;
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

  private SpareArrays spares() {
    SpareArrays kept = spares.get();
    if (kept == null) {
      kept = new SpareArrays();
      spares = new SoftReference<>(kept);
    }
    return kept;
  }
}
