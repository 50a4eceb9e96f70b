package io.millrace.hdfsio.pages;

import io.millrace.core.bytes.Bytes;
import io.millrace.core.page.Page;
import io.millrace.core.page.PageAllocator;
import io.millrace.core.page.PageFrames;
import io.millrace.core.page.PageOrigin;
import io.millrace.core.tracker.AttemptId;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Reads one partition's pages from one producer's file. */
public final class PageFileReader implements Closeable {
  private static final int EMPTY_LIST_SIZE = 3 * Integer.BYTES;

  private final Path file;
  private final FSDataInputStream in;
  private final long length;
  private final AttemptId producer;
  private final int partition;
  private final PageFrames frames = new PageFrames(false);
  private @Nullable ByteBuffer positions;
  private int sequence;

  PageFileReader(Path file, FSDataInputStream in, long length, AttemptId producer, int partition) {
    this.file = file;
    this.in = in;
    this.length = length;
    this.producer = producer;
    this.partition = partition;
  }

  /** The next page, or null after the last. */
  public @Nullable Page next(PageAllocator allocator) throws IOException {
    try {
      if (positions == null) {
        positions = readPositions();
      }
      if (!positions.hasRemaining()) {
        return null;
      }
      in.seek(positions.getLong());
      return frames.read(in, PageOrigin.of(producer, partition, sequence++), allocator);
    } catch (IOException e) {
      throw new IOException("Cannot read " + file + ": " + e.getMessage(), e);
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private ByteBuffer readPositions() throws IOException {
    long trailerStart = length - ExchangeDirectory.TRAILER_SIZE;
    byte[] trailer = read(trailerStart, length);
    int partitions = Bytes.getInt(trailer, 0);
    checkIndex(
        Bytes.getInt(trailer, Integer.BYTES) == ExchangeDirectory.MARK && partition < partitions);
    long entry = trailerStart - Long.BYTES * (partitions + 1L - partition);
    byte[] bounds = read(entry, entry + 2 * Long.BYTES);
    byte[] list = read(Bytes.getLong(bounds, 0), Bytes.getLong(bounds, Long.BYTES));
    int summed = list.length - Integer.BYTES;
    checkIndex(
        list.length >= EMPTY_LIST_SIZE
            && Bytes.getInt(list, summed) == PageFrames.checksum(list, summed)
            && Bytes.getInt(list, 0) == partition);
    return ByteBuffer.wrap(list).position(2 * Integer.BYTES).limit(summed);
  }

  private byte[] read(long from, long to) throws IOException {
    checkIndex(0 <= from && from <= to && to <= length && to - from < Integer.MAX_VALUE / 8);
    byte[] bytes = new byte[(int) (to - from)];
    in.readFully(from, bytes);
    return bytes;
  }

  private static void checkIndex(boolean intact) throws IOException {
    if (!intact) {
      throw new IOException("its index is damaged or cut short");
    }
  }
}
