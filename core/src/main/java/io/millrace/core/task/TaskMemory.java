package io.millrace.core.task;

import io.millrace.core.page.Page;
import io.millrace.core.page.PageAllocator;
import java.io.IOException;

/**
 * One attempt's part of the tasktracker's memory. Asking never waits for another attempt: stored
 * pages go to disk to make room. In return, an attempt spills before what it has allocated and
 * pinned outgrows its share.
 */
public interface TaskMemory extends PageAllocator {
  long share();

  /** The size of the arrays that are recycled, and so the best one for a page. */
  int pageSize();

  /** How many records, anyone's, went to disk to make room for this attempt. */
  long spilledRecords();

  /** Gives back an allocated array, which must not be used again. */
  void free(byte[] array);

  /** An array of at least {@code length} longs for an index or table, with any content. */
  long[] allocateLongs(int length) throws IOException;

  void free(long[] array);

  /** Takes over a page in an allocated array, and keeps it in memory or on disk. */
  PageLease store(Page page);

  /** As {@link #store}, for a page that is read more than once. */
  KeptPage keep(Page page);
}
