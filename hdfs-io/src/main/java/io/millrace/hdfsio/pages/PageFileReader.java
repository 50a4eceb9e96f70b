package io.millrace.hdfsio.pages;

import io.millrace.core.bytes.Bytes;
import io.millrace.core.page.Page;
import io.millrace.core.page.PageAllocator;
import io.millrace.core.page.PageFrames;
import io.millrace.core.page.PageOrigin;
import io.millrace.core.tracker.AttemptId;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Reads a range of partitions from one producer's file. It may be closed between any two pages, and
 * then opens the file again but keeps its index.
 */
public final class PageFileReader implements Closeable {
  private static final int EMPTY_LIST_SIZE = 3 * Integer.BYTES;
  private static final long[] NO_PAGES = {};

  private final FileSystem files;
  private final Path file;
  private final long length;
  private final AttemptId producer;
  private final int firstPartition;
  private final int endPartition;
  private @Nullable Opened opened;
  private long @Nullable [][] positions;

  /** The frames' buffer goes with the stream, so that a closed reader is small. */
  private record Opened(FSDataInputStream in, PageFrames frames) {}

  PageFileReader(
      FileSystem files, Path file, AttemptId producer, int firstPartition, int endPartition)
      throws IOException {
    this.files = files;
    this.file = file;
    this.length = files.getFileStatus(file).getLen();
    this.producer = producer;
    this.firstPartition = firstPartition;
    this.endPartition = endPartition;
  }

  /** A partition's page with this number, or null if it has fewer. */
  public @Nullable Page read(int partition, int sequence, PageAllocator allocator)
      throws IOException {
    try {
      if (positions == null) {
        positions = readPositions();
      }
      long[] pages = positions[partition - firstPartition];
      if (sequence >= pages.length) {
        return null;
      }
      Opened open = open();
      open.in.seek(pages[sequence]);
      return open.frames.read(open.in, PageOrigin.of(producer, partition, sequence), allocator);
    } catch (IOException e) {
      throw new IOException("Cannot read " + file + ": " + e.getMessage(), e);
    }
  }

  @Override
  public void close() throws IOException {
    Opened open = opened;
    opened = null;
    if (open != null) {
      open.in.close();
    }
  }

  private Opened open() throws IOException {
    if (opened == null) {
      opened = new Opened(files.open(file), new PageFrames(false));
    }
    return opened;
  }

  private long[][] readPositions() throws IOException {
    long trailerStart = length - ExchangeDirectory.TRAILER_SIZE;
    byte[] trailer = bytes(trailerStart, length);
    int partitions = Bytes.getInt(trailer, 0);
    checkIndex(
        Bytes.getInt(trailer, Integer.BYTES) == ExchangeDirectory.MARK
            && endPartition <= partitions);
    long[][] found = new long[endPartition - firstPartition][];
    long entry = trailerStart - Long.BYTES * (partitions + 1L - firstPartition);
    byte[] bounds = bytes(entry, entry + Long.BYTES * (found.length + 1L));
    long start = Bytes.getLong(bounds, 0);
    byte[] lists = bytes(start, Bytes.getLong(bounds, Long.BYTES * found.length));
    int from = 0;
    for (int i = 0; i < found.length; i++) {
      long to = Bytes.getLong(bounds, Long.BYTES * (i + 1)) - start;
      checkIndex(to >= from + EMPTY_LIST_SIZE && to <= lists.length);
      found[i] = parse(Arrays.copyOfRange(lists, from, (int) to), firstPartition + i);
      from = (int) to;
    }
    return found;
  }

  private static long[] parse(byte[] list, int partition) throws IOException {
    int summed = list.length - Integer.BYTES;
    checkIndex(
        Bytes.getInt(list, summed) == PageFrames.checksum(list, summed)
            && Bytes.getInt(list, 0) == partition);
    int count = (list.length - EMPTY_LIST_SIZE) / Long.BYTES;
    long[] pages = count == 0 ? NO_PAGES : new long[count];
    for (int i = 0; i < count; i++) {
      pages[i] = Bytes.getLong(list, 2 * Integer.BYTES + Long.BYTES * i);
    }
    return pages;
  }

  private byte[] bytes(long from, long to) throws IOException {
    checkIndex(0 <= from && from <= to && to <= length && to - from < Integer.MAX_VALUE / 8);
    byte[] bytes = new byte[(int) (to - from)];
    open().in.readFully(from, bytes);
    return bytes;
  }

  private static void checkIndex(boolean intact) throws IOException {
    if (!intact) {
      throw new IOException("its index is damaged or cut short");
    }
  }
}
