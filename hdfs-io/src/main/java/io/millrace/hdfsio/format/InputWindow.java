package io.millrace.hdfsio.format;

import java.io.IOException;
import java.io.InputStream;

/** A buffer that slides over a stream, and whose bytes a reader parses in place. */
final class InputWindow extends InputStream {
  private static final int MAX_CAPACITY = 128 << 10;
  private static final int SMALL_READ = 4 << 10;

  /**
   * The unread bytes run from {@link #next} to {@link #limit}. Only {@link #request} moves them.
   */
  byte[] bytes;

  int next;
  int limit;

  private final InputStream in;
  private final long expectedEnd;
  private long start;
  private boolean ended;

  /**
   * Starts a window on a stream that stands at {@code offset}.
   *
   * @param expectedEnd about where the reader will stop; little more than that is read ahead
   */
  InputWindow(InputStream in, long offset, long expectedEnd) {
    this.in = in;
    this.start = offset;
    this.expectedEnd = expectedEnd;
    this.bytes = new byte[(int) Math.min(MAX_CAPACITY, Math.max(256, expectedEnd - offset))];
  }

  /** The offset in the stream of the next unread byte. */
  long offset() {
    return start + next;
  }

  /** Makes {@code count} unread bytes available, unless the stream ends first. */
  boolean request(int count) throws IOException {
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
