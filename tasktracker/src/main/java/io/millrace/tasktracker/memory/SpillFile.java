package io.millrace.tasktracker.memory;

import io.millrace.core.page.Page;
import io.millrace.core.page.PageAllocator;
import io.millrace.core.page.PageFrames;
import io.millrace.core.page.PageOrigin;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The local file to which one owner's pages are evicted. It is opened for each page, so that any
 * number of them cost no descriptors, and never as a channel, which an interrupt would close.
 */
final class SpillFile {
  private final Path path;
  private final AtomicLong end = new AtomicLong();

  SpillFile(Path path) {
    this.path = path;
  }

  /** Writes a page and returns its position. */
  long write(PageOrigin origin, Page page) throws IOException {
    long position = end.getAndAdd((long) PageFrames.HEADER_SIZE + page.length());
    try {
      if (Files.notExists(path)) {
        Files.createDirectories(path.getParent());
      }
      try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
        file.seek(position);
        new PageFrames(false).write(new FileOutputStream(file.getFD()), origin, page);
      }
    } catch (IOException e) {
      throw new SpillException(path, e);
    }
    return position;
  }

  Page read(long position, PageOrigin origin, PageAllocator allocator) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
      file.seek(position);
      return new PageFrames(false).read(file, origin, allocator);
    } catch (IOException e) {
      throw new IOException("Cannot read back " + path + ": " + e.getMessage(), e);
    }
  }

  /** Best effort: what is left goes with the job's directory. */
  void delete() {
    if (end.get() > 0) {
      path.toFile().delete();
    }
  }
}
