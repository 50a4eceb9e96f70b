package io.millrace.hdfsio.local;

import io.millrace.core.bytes.Bytes;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.util.zip.CRC32;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Reads a {@code .crc} file: the bytes {@code crc\0}, the size of a chunk, and then the CRC32 of
 * each chunk of the data, all as big-endian ints.
 */
final class ChecksumFile implements Closeable {
  static final int MAGIC = 0x63726300;
  private static final int HEADER_BYTES = 8;
  private static final int BUFFER_BYTES = 4096;

  private final CountedFile file;
  private final byte[] buffer;
  private final CRC32 crc = new CRC32();
  private final int chunkSize;
  private long bufferStart;
  private int buffered;

  private ChecksumFile(CountedFile file) throws IOException {
    this.file = file;
    this.buffer = new byte[(int) Math.min(BUFFER_BYTES, file.length() + Integer.BYTES)];
    this.buffered = file.read(0, buffer, 0, buffer.length);
    boolean valid = buffered >= HEADER_BYTES && Bytes.getInt(buffer, 0) == MAGIC;
    this.chunkSize = valid ? Bytes.getInt(buffer, Integer.BYTES) : 0;
  }

  /** Where the checksums of a data file are kept. */
  static File of(File data) {
    return new File(data.getParentFile(), "." + data.getName() + ".crc");
  }

  /** The checksums of a data file. Null if it has none, or, as in Hadoop, none that can be read. */
  static @Nullable ChecksumFile open(File data, FileSystem.Statistics statistics) {
    File location = of(data);
    if (!location.exists()) {
      return null;
    }
    CountedFile file = null;
    try {
      file = new CountedFile(location, statistics);
      ChecksumFile sums = new ChecksumFile(file);
      if (sums.chunkSize <= 0) {
        throw new IOException("Not a checksum file");
      }
      return sums;
    } catch (IOException e) {
      IOUtils.closeStream(file);
      LoggerFactory.getLogger(ChecksumFile.class).warn("Ignoring {}: {}", location, e.getMessage());
      return null;
    }
  }

  static ChecksumException mismatch(File data, long offset) {
    return new ChecksumException(
        "Checksum error: "
            + data
            + " at "
            + offset
            + " does not match "
            + of(data)
            + ". If the file was edited outside Hadoop, that .crc file is stale and deleting it"
            + " helps. Otherwise one of the two is damaged",
        offset);
  }

  int chunkSize() {
    return chunkSize;
  }

  /** How many of the bytes, read at the start of a chunk, come before the first bad chunk. */
  int countValid(long position, byte[] bytes, int offset, int length) throws IOException {
    long sumPosition = HEADER_BYTES + position / chunkSize * Integer.BYTES;
    int valid = 0;
    for (; valid < length && load(sumPosition); sumPosition += Integer.BYTES) {
      int count = Math.min(chunkSize, length - valid);
      crc.reset();
      crc.update(bytes, offset + valid, count);
      if ((int) crc.getValue() != Bytes.getInt(buffer, (int) (sumPosition - bufferStart))) {
        break;
      }
      valid += count;
    }
    return valid;
  }

  private boolean load(long position) throws IOException {
    if (position < bufferStart || position + Integer.BYTES > bufferStart + buffered) {
      buffered = file.read(position, buffer, 0, buffer.length);
      bufferStart = position;
    }
    return position + Integer.BYTES <= bufferStart + buffered;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
