package io.millrace.tasktracker.exchange;

import io.millrace.core.page.Page;
import io.millrace.core.page.PageOrigin;
import java.io.IOException;

/** The way to a consumer in another process. It may block, which never holds up the producer. */
public interface PageOutlet {
  /** The longest time between two calls. */
  long PATIENCE_MILLIS = 5_000;

  /** The page is only lent. */
  void send(PageOrigin origin, Page page) throws IOException;

  void stillWaiting() throws IOException;

  /** Sends what it holds back, as the next page is not there yet. */
  void flush() throws IOException;

  /** The pages that follow are the whole of the next partition. */
  void nextPartition(int pages) throws IOException;
}
