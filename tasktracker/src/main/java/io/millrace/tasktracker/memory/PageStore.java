package io.millrace.tasktracker.memory;

import io.millrace.core.page.Page;
import io.millrace.core.page.PageOrigin;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Pages with one owner, which are dropped together and share a spill file. */
public final class PageStore implements AutoCloseable {
  private final MemoryBudget budget;
  private final SpillFile file;
  private final Set<StoredPage> pages = new HashSet<>();
  private boolean closed;

  public PageStore(MemoryBudget budget, Path spillFile) {
    this.budget = budget;
    this.file = new SpillFile(spillFile);
  }

  /** Takes over a page whose array the budget already counts. */
  public synchronized StoredPage add(PageOrigin origin, Page page) {
    StoredPage stored = new StoredPage(budget, file, origin, page);
    if (closed) {
      stored.discard();
    } else {
      pages.add(stored);
      budget.setEvictable(stored, true);
    }
    return stored;
  }

  synchronized void remove(StoredPage page) {
    pages.remove(page);
    page.discard();
  }

  @Override
  public synchronized void close() {
    closed = true;
    for (StoredPage page : List.copyOf(pages)) {
      remove(page);
    }
    file.delete();
  }
}
