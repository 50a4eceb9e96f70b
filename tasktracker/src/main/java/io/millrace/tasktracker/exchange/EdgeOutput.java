package io.millrace.tasktracker.exchange;

import io.millrace.core.task.PageSink;
import java.io.IOException;

/** One attempt's pages for one output. */
public interface EdgeOutput extends PageSink {
  /** Says that no page follows. */
  void finish() throws IOException;

  /** Drops the pages of an attempt that did not succeed. */
  void abandon();
}
