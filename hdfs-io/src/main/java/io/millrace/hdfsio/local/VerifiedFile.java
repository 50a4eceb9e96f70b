package io.millrace.hdfsio.local;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import org.apache.hadoop.fs.FSExceptionMessages;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Reads whole chunks of a file and checks them against its {@code .crc} file. Thread-safe. */
final class VerifiedFile implements Closeable {
  private final File name;
  private final CountedFile data;
  private final @Nullable ChecksumFile sums;
  private boolean closed;

  VerifiedFile(File name, boolean verify, FileSystem.Statistics statistics) throws IOException {
    this.name = name;
    this.data = new CountedFile(name, statistics);
    this.sums = verify ? ChecksumFile.open(name, statistics) : null;
  }

  boolean hasChecksums() {
    return sums != null;
  }

  /** What the position and length of each read must be multiples of. */
  int chunkSize() {
    return sums == null ? 1 : sums.chunkSize();
  }

  long length() throws IOException {
    return data.length();
  }

  /**
   * Reads up to the end of the file or the first bad chunk, and returns the number of bytes.
   *
   * @param needed how many bytes the caller cannot do without: a bad chunk among them is an error
   */
  synchronized int read(long position, byte[] target, int offset, int length, int needed)
      throws IOException {
    if (closed) {
      throw new IOException(FSExceptionMessages.STREAM_IS_CLOSED + " " + name);
    }
    int count = data.read(position, target, offset, length);
    int valid = sums == null ? count : sums.countValid(position, target, offset, count);
    if (valid < Math.min(count, needed)) {
      throw ChecksumFile.mismatch(name, position + valid);
    }
    return valid;
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    IOUtils.closeStream(sums);
    data.close();
  }
}
