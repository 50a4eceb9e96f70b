package io.millrace.core.page;

import java.io.IOException;

/** Supplies arrays for pages. */
public interface PageAllocator {
  /** An array of at least {@code size} bytes, with any content. */
  byte[] allocate(int size) throws IOException;
}
