package io.millrace.tasktracker.memory;

import io.millrace.core.page.Page;
import io.millrace.core.page.PageOrigin;
import io.millrace.core.task.AttemptStoppedException;
import io.millrace.core.task.KeptPage;
import io.millrace.core.task.PageLease;
import io.millrace.core.task.Pulse;
import io.millrace.core.task.TaskMemory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.UnaryOperator;

/**
 * Keeps track of what one attempt holds, so that all of it returns however the attempt ends. A
 * failure here dooms the attempt, since records may be missing if its program carries on.
 */
public final class AttemptMemory implements TaskMemory, AutoCloseable {
  private final MemoryBudget budget;
  private final Pulse pulse;
  private final PageStore scratch;
  private final Set<Lease> pinned = new HashSet<>();
  private final LongAdder spilled = new LongAdder();
  private long held;
  private int storedPages;
  private boolean closed;

  public AttemptMemory(MemoryBudget budget, Path spillFile, Pulse pulse) {
    this.budget = budget;
    this.pulse = pulse;
    scratch = new PageStore(budget, spillFile);
  }

  @Override
  public long share() {
    return budget.share();
  }

  @Override
  public int pageSize() {
    return budget.pageSize();
  }

  @Override
  public long spilledRecords() {
    return spilled.sum();
  }

  @Override
  public synchronized byte[] allocate(int size) throws IOException {
    checkOpen();
    try {
      byte[] array = budget.allocate(size, spilled::add);
      held += array.length;
      return array;
    } catch (IOException e) {
      throw doom(e);
    }
  }

  @Override
  public synchronized void free(byte[] array) {
    disown(array);
    budget.free(array);
  }

  @Override
  public synchronized long[] allocateLongs(int length) throws IOException {
    checkOpen();
    try {
      long[] array = budget.allocateLongs(length, spilled::add);
      held += SpareArrays.size(array);
      return array;
    } catch (IOException e) {
      throw doom(e);
    }
  }

  @Override
  public synchronized void free(long[] array) {
    checkOpen();
    held -= SpareArrays.size(array);
    budget.free(array);
  }

  @Override
  public PageLease store(Page page) {
    return new Lease(takeOver(page), true, UnaryOperator.identity());
  }

  @Override
  public KeptPage keep(Page page) {
    StoredPage stored = takeOver(page);
    return new KeptPage() {
      @Override
      public PageLease lease() {
        return borrow(stored, UnaryOperator.identity());
      }

      @Override
      public void drop() {
        scratch.remove(stored);
      }
    };
  }

  /** Stops answering for an allocated array, which the budget goes on counting. */
  public synchronized void disown(byte[] array) {
    checkOpen();
    held -= array.length;
  }

  /**
   * Lends this attempt a page that someone else keeps.
   *
   * @param blame says what it means if the page cannot be read
   */
  public PageLease borrow(StoredPage page, UnaryOperator<IOException> blame) {
    return new Lease(page, false, blame);
  }

  /** Arrays that were not freed are left to the collector, as a stray thread may still use them. */
  @Override
  public synchronized void close() {
    closed = true;
    for (Lease lease : pinned) {
      lease.page.unpin();
    }
    pinned.clear();
    scratch.close();
    budget.release(held);
    held = 0;
  }

  private synchronized StoredPage takeOver(Page page) {
    disown(page.bytes());
    return scratch.add(new PageOrigin(0, 0, 0, storedPages++), page);
  }

  private void checkOpen() {
    if (closed) {
      throw new AttemptStoppedException();
    }
  }

  private IOException doom(IOException e) {
    pulse.stop(e);
    return e;
  }

  private final class Lease implements PageLease {
    private final StoredPage page;
    private final boolean owned;
    private final UnaryOperator<IOException> blame;

    Lease(StoredPage page, boolean owned, UnaryOperator<IOException> blame) {
      this.page = page;
      this.owned = owned;
      this.blame = blame;
    }

    @Override
    public int length() {
      return page.length();
    }

    @Override
    public int records() {
      return page.records();
    }

    @Override
    public boolean startsRun() {
      return page.startsRun();
    }

    @Override
    public byte[] pin() throws IOException {
      synchronized (AttemptMemory.this) {
        checkOpen();
        try {
          byte[] bytes = page.pin(spilled::add).bytes();
          pinned.add(this);
          return bytes;
        } catch (IOException e) {
          throw doom(e instanceof SpillException ? e : blame.apply(e));
        }
      }
    }

    @Override
    public void release() {
      synchronized (AttemptMemory.this) {
        if (pinned.remove(this)) {
          page.unpin();
        }
        if (owned) {
          scratch.remove(page);
        }
      }
    }
  }
}
