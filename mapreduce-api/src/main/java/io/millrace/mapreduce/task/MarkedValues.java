package io.millrace.mapreduce.task;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.Bytes;
import io.millrace.hdfsio.serial.ObjectDecoder;
import io.millrace.hdfsio.serial.ObjectEncoder;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The values since a reducer's mark, kept for reading again. They form a log of lengths and bytes,
 * whose end is in memory and whose older part is in a local file.
 */
final class MarkedValues implements Closeable {
  private static final int WINDOW_BYTES = 256 << 10;
  private static final long NONE = -1;

  private final Path directory;
  private final ObjectEncoder<Object> encoder;
  private final ByteSink tail = new ByteSink(1024);
  private final ByteSink window = new ByteSink(0);
  private @Nullable RandomAccessFile file;
  private long tailStart;
  private long windowStart;
  private long mark = NONE;
  private long current = NONE;
  private long next;

  MarkedValues(Path directory, ShuffleTypes types) throws IOException {
    this.directory = directory;
    encoder = types.serializations.encoder(types.valueClass);
  }

  boolean isReplaying() {
    return next < tailStart + tail.length();
  }

  /** Marks the value that the reducer saw last. */
  void mark(Object value) throws IOException {
    if (current == NONE || !isReplaying()) {
      clear();
      tail.writeInt(0);
      encoder.encode(value, tail);
      Bytes.putInt(tail.array(), 0, tail.length() - Integer.BYTES);
      current = 0;
      next = tail.length();
    }
    mark = current;
  }

  /** Notes a value that is read for the first time. */
  void passed(byte[] bytes, int offset, int length) throws IOException {
    if (mark == NONE) {
      clear();
      return;
    }
    if (tail.length() >= WINDOW_BYTES) {
      file().seek(tailStart);
      file().write(tail.array(), 0, tail.length());
      tailStart += tail.length();
      tail.truncate(0);
    }
    current = tailStart + tail.length();
    tail.writeInt(length);
    tail.write(bytes, offset, length);
    next = tailStart + tail.length();
  }

  /** Goes back to the mark, if there is one. */
  boolean rewind() {
    if (mark != NONE) {
      current = mark;
      next = mark;
    }
    return mark != NONE;
  }

  Object replay(ObjectDecoder<Object> decoder, @Nullable Object reuse) throws IOException {
    current = next;
    ByteSink holder = current >= tailStart ? tail : window;
    int header = load(current, Integer.BYTES);
    int length = Bytes.getInt(holder.array(), header);
    int offset = load(current, Integer.BYTES + length) + Integer.BYTES;
    next = current + Integer.BYTES + length;
    return decoder.decode(reuse, holder.array(), offset, length);
  }

  void clearMark() {
    mark = NONE;
  }

  void clear() {
    tail.truncate(0);
    window.truncate(0);
    tailStart = 0;
    mark = NONE;
    current = NONE;
    next = 0;
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }

  /** The offset of a range of the log in the tail, or else in the window, which is moved to it. */
  private int load(long position, int length) throws IOException {
    if (position >= tailStart) {
      return (int) (position - tailStart);
    }
    if (position < windowStart || position + length > windowStart + window.length()) {
      windowStart = position;
      window.truncate(0);
      window.claim((int) Math.min(Math.max(length, WINDOW_BYTES), tailStart - position));
      file().seek(position);
      file().readFully(window.array(), 0, window.length());
    }
    return (int) (position - windowStart);
  }

  private RandomAccessFile file() throws IOException {
    if (file == null) {
      Path path = Files.createTempFile(Files.createDirectories(directory), "marked", null);
      file = new RandomAccessFile(path.toFile(), "rw");
    }
    return file;
  }
}
