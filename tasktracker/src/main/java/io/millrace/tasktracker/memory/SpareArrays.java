package io.millrace.tasktracker.memory;

import java.util.ArrayDeque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Freed pages and indexes, kept because touching fresh memory is dear. Not synchronized. */
final class SpareArrays {
  private static final int MAX_INDEXES = 64;

  private final ArrayDeque<byte[]> pages = new ArrayDeque<>();
  private final ArrayDeque<long[]> indexes = new ArrayDeque<>();
  private long bytes;

  void add(byte[] page) {
    pages.push(page);
    bytes += page.length;
  }

  void add(long[] index) {
    indexes.push(index);
    bytes += size(index);
    if (indexes.size() > MAX_INDEXES) {
      bytes -= size(indexes.removeLast());
    }
  }

  byte @Nullable [] takePage() {
    byte[] page = pages.poll();
    bytes -= page == null ? 0 : page.length;
    return page;
  }

  long @Nullable [] takeIndex(int length) {
    for (Iterator<long[]> spares = indexes.iterator(); spares.hasNext(); ) {
      long[] index = spares.next();
      if (index.length == length) {
        spares.remove();
        bytes -= size(index);
        return index;
      }
    }
    return null;
  }

  /** Lets go of arrays until the rest fit in {@code room} bytes. */
  void shrinkTo(long room) {
    while (bytes > room && !indexes.isEmpty()) {
      bytes -= size(indexes.removeLast());
    }
    while (bytes > room && !pages.isEmpty()) {
      bytes -= pages.removeLast().length;
    }
  }

  static long size(long[] index) {
    return (long) Long.BYTES * index.length;
  }
}
