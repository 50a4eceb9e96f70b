package io.millrace.tasktracker.exchange;

import io.millrace.core.task.PageLease;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One partition's pages from one producing attempt, wherever they lie. */
interface ProducerPages {
  /** Waits for the next page; null after the last. */
  @Nullable PageLease next() throws IOException;
}
