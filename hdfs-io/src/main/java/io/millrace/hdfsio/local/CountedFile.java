package io.millrace.hdfsio.local;

import java.io.Closeable;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import org.apache.hadoop.fs.FileSystem;

/** Reads a file at any position and counts the bytes. Unlike a channel, it survives interrupts. */
final class CountedFile implements Closeable {
  /** The JDK copies each read through a native buffer of its size, which should stay in cache. */
  private static final int MAX_READ = 128 << 10;

  private final File name;
  private final RandomAccessFile file;
  private final FileSystem.Statistics statistics;
  private long pointer;

  CountedFile(File name, FileSystem.Statistics statistics) throws FileNotFoundException {
    this.name = name;
    this.file = new RandomAccessFile(name, "r");
    this.statistics = statistics;
  }

  long length() throws IOException {
    return file.length();
  }

  /** Reads {@code length} bytes, or as many as the file still has. */
  int read(long position, byte[] target, int offset, int length) throws IOException {
    if (position != pointer) {
      file.seek(position);
      pointer = position;
    }
    int total = 0;
    try {
      while (total < length) {
        int count = file.read(target, offset + total, Math.min(MAX_READ, length - total));
        if (count < 0) {
          break;
        }
        total += count;
        pointer += count;
      }
    } catch (IOException e) {
      throw UnixFiles.diskFailure("read", name, e);
    }
    statistics.incrementBytesRead(total);
    return total;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
