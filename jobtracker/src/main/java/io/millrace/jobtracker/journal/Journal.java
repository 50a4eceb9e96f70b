package io.millrace.jobtracker.journal;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.millrace.core.codec.Codec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Entries in checksummed frames. It must be read and replaced before it is appended to. */
public final class Journal {
  /** A journal is rewritten once it has grown by this much, and has doubled. */
  public static final long DEFAULT_SLACK = 16 << 20;

  private static final int MARK = 'M' << 24 | 'R' << 16 | 'J' << 8 | 'L';
  private static final int VERSION = 1;
  private static final int START_SIZE = 2 * Integer.BYTES;
  private static final int HEADER_SIZE = 3 * Integer.BYTES;
  private static final int ENTRIES_A_FRAME = 100;
  private static final int SEARCH_WINDOW = 1 << 20;
  private static final byte[] EMPTY_FRAME = frame(new byte[0]);
  private static final Codec<Body> CODEC = Codec.stored(Body.class);

  private record Body(List<Entry> entries) {}

  private final Medium medium;
  private final long slack;
  private final Consumer<String> warnings;
  private long rewrittenSize;
  private long appendedSize;
  private boolean synced = true;

  public Journal(Medium medium, long slack, Consumer<String> warnings) {
    this.medium = medium;
    this.slack = slack;
    this.warnings = warnings;
  }

  /** Drops a last frame that was not written to its end, and refuses any other damage. */
  public Contents read() throws IOException {
    Contents contents = new Contents();
    long size = medium.size();
    if (size < 0) {
      return contents;
    }
    checkStart(size);
    for (long position = START_SIZE; position < size; ) {
      byte[] body = bodyAt(position, size);
      if (body == null) {
        dropTail(position, size);
        break;
      }
      try {
        if (body.length > 0) {
          CODEC.decode(body).entries.forEach(contents::apply);
        }
      } catch (IOException e) {
        throw refusal("cannot be understood at byte " + position + " (" + e.getMessage() + ")");
      }
      position += HEADER_SIZE + body.length;
    }
    return contents;
  }

  /** After a crash either all of these entries are there, or none. */
  public void append(List<Entry> entries) throws IOException {
    if (!entries.isEmpty()) {
      write(frame(entries));
      synced = false;
    }
  }

  public void sync() throws IOException {
    if (!synced) {
      medium.sync();
      write(EMPTY_FRAME);
      synced = true;
    }
  }

  public boolean isOvergrown() {
    return appendedSize > Math.max(slack, rewrittenSize);
  }

  /** Swaps all that was written for entries that say the same. */
  public void replaceWith(List<Entry> entries) throws IOException {
    byte[] start = ByteBuffer.allocate(START_SIZE).putInt(MARK).putInt(VERSION).array();
    medium.replace(
        Iterables.concat(
            List.of(start),
            Lists.transform(Lists.partition(entries, ENTRIES_A_FRAME), Journal::frame),
            List.of(EMPTY_FRAME)));
    rewrittenSize = medium.size();
    appendedSize = 0;
    synced = true;
  }

  private void write(byte[] frame) throws IOException {
    medium.append(frame);
    appendedSize += frame.length;
  }

  private void checkStart(long size) throws IOException {
    ByteBuffer start = size < START_SIZE ? null : ByteBuffer.wrap(medium.read(0, START_SIZE));
    if (start == null || start.getInt() != MARK) {
      throw refusal("does not start like a journal");
    }
    int version = start.getInt();
    if (version != VERSION) {
      throw refusal("has format " + version + ", and this Millrace reads only " + VERSION);
    }
  }

  /** Null unless a whole, undamaged frame is there. */
  private byte @Nullable [] bodyAt(long position, long size) throws IOException {
    if (size - position < HEADER_SIZE) {
      return null;
    }
    byte[] header = medium.read(position, HEADER_SIZE);
    int length = lengthAt(header, 0);
    if (length < 0 || length > size - position - HEADER_SIZE) {
      return null;
    }
    byte[] body = medium.read(position + HEADER_SIZE, length);
    return checksum(body, 0, length) == ByteBuffer.wrap(header).getInt(2 * Integer.BYTES)
        ? body
        : null;
  }

  private void dropTail(long position, long size) throws IOException {
    long next = position + 1;
    if (size - position >= HEADER_SIZE) {
      // A body holds users' bytes, which may look like a frame.
      next += Math.max(0, lengthAt(medium.read(position, HEADER_SIZE), 0));
    }
    for (; size - next >= HEADER_SIZE; next += SEARCH_WINDOW) {
      int length = (int) Math.min(size - next, SEARCH_WINDOW + HEADER_SIZE);
      byte[] window = medium.read(next, length);
      for (int i = 0; i + HEADER_SIZE <= length; i++) {
        if (lengthAt(window, i) >= 0 && bodyAt(next + i, size) != null) {
          throw refusal("is damaged at byte " + position + ", before its end");
        }
      }
    }
    warnings.accept(
        "The journal %s ends in an interrupted write. Its last %s bytes are dropped"
            .formatted(medium.name(), size - position));
  }

  private IOException refusal(String problem) {
    return new IOException(
        "The journal %s %s. Restore it, or move it away to start without its jobs"
            .formatted(medium.name(), problem));
  }

  /** Negative unless a length and its checksum are there. */
  private static int lengthAt(byte[] bytes, int offset) {
    ByteBuffer ints = ByteBuffer.wrap(bytes);
    boolean intact = ints.getInt(offset + Integer.BYTES) == checksum(bytes, offset, Integer.BYTES);
    return intact ? ints.getInt(offset) : -1;
  }

  private static byte[] frame(List<Entry> entries) {
    return frame(CODEC.encode(new Body(entries)));
  }

  private static byte[] frame(byte[] body) {
    ByteBuffer frame = ByteBuffer.allocate(HEADER_SIZE + body.length).putInt(body.length);
    frame.putInt(checksum(frame.array(), 0, Integer.BYTES));
    return frame.putInt(checksum(body, 0, body.length)).put(body).array();
  }

  private static int checksum(byte[] bytes, int offset, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, offset, length);
    return (int) crc.getValue();
  }
}
