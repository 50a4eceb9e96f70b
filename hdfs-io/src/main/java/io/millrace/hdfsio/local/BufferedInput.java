package io.millrace.hdfsio.local;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import org.apache.hadoop.fs.FSExceptionMessages;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileRange;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.fs.VectoredReadUtils;
import org.apache.hadoop.io.IOUtils;

/**
 * A seekable stream over a verified file. Its buffer grows while small reads follow each other, and
 * large reads bypass it. Only positioned reads may come from several threads at once.
 */
final class BufferedInput extends FSInputStream implements StreamCapabilities {
  private static final int MIN_FILL = 4 << 10;
  private static final int MAX_FILL = 128 << 10;

  private final VerifiedFile file;
  private final int chunkSize;
  private long knownLength;
  private byte[] buffer = new byte[0];
  private long bufferStart;
  private int next;
  private int limit;
  private int fillSize = MIN_FILL;

  BufferedInput(VerifiedFile file) throws IOException {
    this.file = file;
    this.chunkSize = file.chunkSize();
    try {
      this.knownLength = file.length();
    } catch (IOException e) {
      IOUtils.closeStream(file);
      throw e;
    }
  }

  @Override
  public int read() throws IOException {
    return next < limit || fill() ? buffer[next++] & 0xff : -1;
  }

  /** Like Hadoop's stream, this returns fewer bytes than asked only at the end of the file. */
  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, target.length);
    if (length <= limit - next) {
      System.arraycopy(buffer, next, target, offset, length);
      next += length;
      return length;
    }
    int total = 0;
    while (total < length) {
      int count = readSome(target, offset + total, length - total);
      if (count == 0) {
        return total == 0 ? -1 : total;
      }
      total += count;
    }
    return total;
  }

  private int readSome(byte[] target, int offset, int length) throws IOException {
    if (next == limit) {
      long position = getPos();
      int wholeChunks = length - length % chunkSize;
      if (wholeChunks >= fillSize && position % chunkSize == 0) {
        int count = file.read(position, target, offset, wholeChunks, 1);
        emptyAt(position + count);
        return count;
      }
      if (!fill()) {
        return 0;
      }
    }
    int count = Math.min(length, limit - next);
    System.arraycopy(buffer, next, target, offset, count);
    next += count;
    return count;
  }

  private boolean fill() throws IOException {
    long position = getPos();
    int lead = (int) (position % chunkSize);
    if (lead > 0 && position >= lengthUpTo(position + 1)) {
      return false;
    }
    long start = position - lead;
    // A file may have grown, or be a device that has no length.
    long rest = position > knownLength ? fillSize : knownLength - start;
    int size = roundUp(Math.max(lead + 1, (int) Math.min(fillSize, rest)));
    if (buffer.length < size) {
      buffer = new byte[size];
    }
    fillSize = Math.min(MAX_FILL, 2 * fillSize);
    bufferStart = position;
    next = 0;
    limit = 0;
    int count = file.read(start, buffer, 0, size, lead + 1);
    if (count <= lead) {
      return false;
    }
    bufferStart = start;
    next = lead;
    limit = count;
    return true;
  }

  private int roundUp(int length) {
    return length + Math.floorMod(-length, chunkSize);
  }

  private void emptyAt(long position) {
    bufferStart = position;
    next = 0;
    limit = 0;
    fillSize = MIN_FILL;
  }

  @Override
  public int read(long position, byte[] target, int offset, int length) throws IOException {
    validatePositionedReadArgs(position, target, offset, length);
    if (length == 0) {
      return 0;
    }
    int total = 0;
    byte[] chunks = new byte[roundUp(Math.min(length, MAX_FILL) + chunkSize - 1)];
    while (total < length) {
      int lead = (int) ((position + total) % chunkSize);
      int wanted = lead + Math.min(length - total, MAX_FILL);
      int read = file.read(position + total - lead, chunks, 0, roundUp(wanted), wanted);
      int count = Math.min(read, wanted) - lead;
      if (count <= 0) {
        return total == 0 ? -1 : total;
      }
      System.arraycopy(chunks, lead, target, offset + total, count);
      total += count;
    }
    return total;
  }

  @Override
  public void readVectored(List<? extends FileRange> ranges, IntFunction<ByteBuffer> allocate)
      throws IOException {
    // Hadoop refuses overlaps, and ranges beyond the end, at once only where there are checksums.
    if (file.hasChecksums()) {
      VectoredReadUtils.validateAndSortRanges(ranges, Optional.of(file.length()));
    }
    for (FileRange range : ranges) {
      range.setData(VectoredReadUtils.readRangeFrom(this, range, allocate));
    }
  }

  @Override
  public long getPos() {
    return bufferStart + next;
  }

  @Override
  public void seek(long position) throws IOException {
    if (position < 0) {
      throw new EOFException(FSExceptionMessages.NEGATIVE_SEEK);
    }
    if (position >= bufferStart && position <= bufferStart + limit) {
      next = (int) (position - bufferStart);
    } else if (position > lengthUpTo(position)) {
      throw new EOFException("Cannot seek after EOF");
    } else {
      emptyAt(position);
    }
  }

  /** The file's length, asked for anew only if the known one is less than {@code position}. */
  private long lengthUpTo(long position) throws IOException {
    if (position > knownLength) {
      knownLength = file.length();
    }
    return knownLength;
  }

  @Override
  public long skip(long count) throws IOException {
    long skipped = Math.max(0, Math.min(count, lengthUpTo(getPos() + count) - getPos()));
    seek(getPos() + skipped);
    return skipped;
  }

  @Override
  public int available() throws IOException {
    return (int) Math.max(0, Math.min(Integer.MAX_VALUE, lengthUpTo(getPos() + 1) - getPos()));
  }

  @Override
  public boolean seekToNewSource(long position) {
    return false;
  }

  @Override
  public boolean hasCapability(String capability) {
    return capability.equalsIgnoreCase(VECTOREDIO);
  }

  @Override
  public void close() throws IOException {
    emptyAt(getPos());
    buffer = new byte[0];
    file.close();
  }
}
