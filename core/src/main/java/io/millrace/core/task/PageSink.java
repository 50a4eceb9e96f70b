package io.millrace.core.task;

import io.millrace.core.page.Page;
import java.io.IOException;

/** Where a producer's pages go. It never waits for a consumer. */
public interface PageSink {
  int partitions();

  /** Takes over a page, whose array came from the attempt's {@link TaskMemory}. */
  void add(int partition, Page page) throws IOException;
}
