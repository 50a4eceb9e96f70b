package io.millrace.core.task;

import java.io.IOException;

/** The right to read one stored page once. */
public interface PageLease {
  int length();

  int records();

  boolean startsRun();

  /** Brings the page into memory, and keeps it there until {@link #release}. Read only. */
  byte[] pin() throws IOException;

  /** Ends the lease; the pinned array must not be used again. */
  void release();
}
