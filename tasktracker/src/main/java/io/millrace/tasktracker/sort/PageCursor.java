package io.millrace.tasktracker.sort;

import io.millrace.core.page.RecordCursor;
import io.millrace.core.task.PageLease;
import io.millrace.core.task.PageSource;
import io.millrace.core.task.Pulse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads the records of pages, with one page in memory at a time. */
public final class PageCursor extends RecordCursor implements AutoCloseable {
  private final PageSource pages;
  private final Pulse pulse;
  private @Nullable PageLease current;
  private byte[] page = new byte[0];
  private int offset;
  private int length;

  public PageCursor(PageSource pages, Pulse pulse) {
    this.pages = pages;
    this.pulse = pulse;
  }

  @Override
  public boolean next() throws IOException {
    if (offset == length && !nextPage()) {
      return false;
    }
    offset = moveTo(page, offset);
    return true;
  }

  /** Lets go of the page in hand. Needless once all records have been read. */
  @Override
  public void close() {
    if (current != null) {
      current.release();
      current = null;
    }
  }

  private boolean nextPage() throws IOException {
    pulse.beat();
    close();
    current = pages.next();
    if (current == null) {
      return false;
    }
    page = current.pin();
    offset = 0;
    length = current.length();
    return true;
  }
}
