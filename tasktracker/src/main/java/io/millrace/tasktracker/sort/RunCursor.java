package io.millrace.tasktracker.sort;

import io.millrace.core.page.RecordCursor;
import io.millrace.core.task.PageLease;
import io.millrace.core.task.Pulse;
import java.io.IOException;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Reads a run of pages with one in memory at a time, and uses it up. */
final class RunCursor extends RecordCursor {
  private final Queue<PageLease> pages;
  private final Pulse pulse;
  private @Nullable PageLease current;
  private byte[] page = new byte[0];
  private int offset;
  private int length;

  RunCursor(Queue<PageLease> pages, Pulse pulse) {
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

  private boolean nextPage() throws IOException {
    pulse.beat();
    if (current != null) {
      current.release();
    }
    current = pages.poll();
    if (current == null) {
      return false;
    }
    page = current.pin();
    offset = 0;
    length = current.length();
    return true;
  }
}
