package io.millrace.core.task;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A consumer's pages: all those of the first producer in the order written, then those of the
 * second, and so on. The order does not depend on timing, so neither does a job's result.
 */
public interface PageSource {
  /** Waits for the next page; null once every producer has finished and been read. */
  @Nullable PageLease next() throws IOException;
}
