package io.millrace.hdfsio.format;

import io.millrace.core.bytes.Bytes;
import java.io.IOException;
import java.io.InputStream;

/** A buffer that slides over a stream, and whose bytes a reader parses in place. */
public final class InputWindow extends InputStream {
  private static final long ONES = 0x0101010101010101L;
  private static final int MAX_CAPACITY = 128 << 10;
  private static final int SMALL_READ = 4 << 10;

  /**
   * The unread bytes run from {@link #next} to {@link #limit}. Only {@link #request} moves them.
   */
  public byte[] bytes;

  public int next;
  public int limit;

  private final InputStream in;
  private final long expectedEnd;
  private long start;
  private boolean ended;

  /**
   * Starts a window on a stream that stands at {@code offset}.
   *
   * @param expectedEnd about where the reader will stop; little more than that is read ahead
   */
  public InputWindow(InputStream in, long offset, long expectedEnd) {
    this.in = in;
    this.start = offset;
    this.expectedEnd = expectedEnd;
    this.bytes = new byte[(int) Math.min(MAX_CAPACITY, Math.max(256, expectedEnd - offset))];
  }

  /** The offset in the stream of the next unread byte. */
  public long offset() {
    return start + next;
  }

  /** Makes {@code count} unread bytes available, unless the stream ends first. */
  public boolean request(int count) throws IOException {
    return limit - next >= count || refill(count);
  }

  private boolean refill(int count) throws IOException {
    if (ended) {
      return false;
    }
    byte[] old = bytes;
    if (count > old.length) {
      bytes = new byte[(int) Math.max(count, Math.min(1 << 30, old.length * 3L / 2))];
    }
    System.arraycopy(old, next, bytes, 0, limit - next);
    start += next;
    limit -= next;
    next = 0;
    while (limit < count) {
      long worthwhile = Math.max(expectedEnd - start - limit, Math.max(SMALL_READ, count - limit));
      int read = in.read(bytes, limit, (int) Math.min(bytes.length - limit, worthwhile));
      if (read < 0) {
        ended = true;
        return false;
      }
      limit += read;
    }
    return true;
  }

  /** The index of the first CR or LF from this index on, or {@link #limit}. */
  public int findBreak(int from) {
    int i = from;
    for (; i <= limit - Long.BYTES; i += Long.BYTES) {
      long word = Bytes.getLittleEndianLong(bytes, i);
      // A byte that equals the one sought becomes zero, and only the first zero starts a borrow.
      long borrows = ((word ^ (ONES * '\n')) - ONES) | ((word ^ (ONES * '\r')) - ONES);
      long found = borrows & ~word & (ONES << 7);
      if (found != 0) {
        return i + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
    while (i < limit && bytes[i] != '\n' && bytes[i] != '\r') {
      i++;
    }
    return i;
  }

  @Override
  public int read() throws IOException {
    return request(1) ? bytes[next++] & 0xff : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (length > 0 && !request(1)) {
      return -1;
    }
    int count = Math.min(length, limit - next);
    System.arraycopy(bytes, next, target, offset, count);
    next += count;
    return count;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
