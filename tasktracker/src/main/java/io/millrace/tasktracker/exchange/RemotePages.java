package io.millrace.tasktracker.exchange;

import io.millrace.core.page.Page;
import io.millrace.core.page.PageAllocator;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fetches pages from tasktrackers in other processes. An interrupt breaks off any wait. */
public interface RemotePages {
  /** For a tasktracker that has no peers. */
  RemotePages NONE =
      (address, request) -> {
        throw new IOException("this tasktracker has no connection to " + address);
      };

  /** The pages of one request, in the order written. */
  interface Stream extends Closeable {
    /**
     * Waits for the next page; null only once all of them have arrived.
     *
     * @throws IOException if a page is damaged or missing
     */
    @Nullable Page next(PageAllocator allocator) throws IOException;

    /** After the last page, the following partitions that came along, in arrays of the heap. */
    default List<List<Page>> ahead() {
      return List.of();
    }
  }

  Stream open(String address, PageRequest request) throws IOException;
}
