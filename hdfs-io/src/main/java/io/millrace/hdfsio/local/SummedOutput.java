package io.millrace.hdfsio.local;

import io.millrace.core.bytes.ByteSink;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.ClosedChannelException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.CRC32;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;

/** Writes a file and its {@code .crc} file. Each call is atomic between threads. */
final class SummedOutput extends OutputStream {
  private static final int MIN_BUFFER = 4 << 10;
  private static final int MAX_BUFFER = 128 << 10;

  /** Buffers stop growing when those of one file system would together be larger than this. */
  private static final int ALL_BUFFERS = 16 << 20;

  private final OutputStream data;
  private final OutputStream sums;
  private final int chunkSize;
  private final FileSystem.Statistics statistics;
  private final AtomicInteger openOutputs;
  private final ByteSink pendingSums = new ByteSink(64);
  private final CRC32 crc = new CRC32();
  private byte[] buffer;
  private int buffered;
  private long drained;
  private boolean closed;

  SummedOutput(
      OutputStream data,
      OutputStream sums,
      int chunkSize,
      FileSystem.Statistics statistics,
      AtomicInteger openOutputs) {
    this.data = data;
    this.sums = sums;
    this.chunkSize = chunkSize;
    this.statistics = statistics;
    this.openOutputs = openOutputs;
    this.buffer = new byte[Math.max(chunkSize, wholeChunks(MIN_BUFFER))];
    pendingSums.writeInt(ChecksumFile.MAGIC);
    pendingSums.writeInt(chunkSize);
    openOutputs.incrementAndGet();
  }

  FSDataOutputStream asDataStream() {
    return new DataStream(this);
  }

  private int wholeChunks(int length) {
    return length - length % chunkSize;
  }

  @Override
  public synchronized void write(int value) throws IOException {
    if (buffered == buffer.length) {
      makeRoom();
    }
    buffer[buffered++] = (byte) value;
  }

  @Override
  public synchronized void write(byte[] source, int offset, int length) throws IOException {
    if (length <= buffer.length - buffered) {
      System.arraycopy(source, offset, buffer, buffered, length);
      buffered += length;
    } else {
      writeInPieces(source, offset, length);
    }
  }

  private void writeInPieces(byte[] source, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, source.length);
    for (int done = 0; done < length; ) {
      if (buffered == buffer.length) {
        makeRoom();
      }
      int count = length - done;
      if (buffered == 0 && count >= buffer.length) {
        count = wholeChunks(Math.min(count, Math.max(MAX_BUFFER, chunkSize)));
        drain(source, offset + done, count);
      } else {
        count = Math.min(count, buffer.length - buffered);
        System.arraycopy(source, offset + done, buffer, buffered, count);
        buffered += count;
      }
      done += count;
    }
  }

  private void makeRoom() throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    }
    drainBuffer(buffered);
    if (buffer.length <= Math.min(MAX_BUFFER, ALL_BUFFERS / openOutputs.get()) / 2) {
      buffer = new byte[2 * buffer.length];
    }
  }

  private void drainBuffer(int count) throws IOException {
    drain(buffer, 0, count);
    buffered -= count;
    System.arraycopy(buffer, count, buffer, 0, buffered);
  }

  private void drain(byte[] source, int offset, int length) throws IOException {
    data.write(source, offset, length);
    drained += length;
    statistics.incrementBytesWritten(length);
    for (int done = 0; done < length; done += chunkSize) {
      crc.reset();
      crc.update(source, offset + done, Math.min(chunkSize, length - done));
      pendingSums.writeInt((int) crc.getValue());
    }
    if (pendingSums.length() >= MIN_BUFFER) {
      drainSums();
    }
  }

  private void drainSums() throws IOException {
    sums.write(pendingSums.array(), 0, pendingSums.length());
    statistics.incrementBytesWritten(pendingSums.length());
    pendingSums.truncate(0);
  }

  /** Like Hadoop's stream, this holds back the last few kilobytes, and never syncs the disk. */
  @Override
  public synchronized void flush() throws IOException {
    if (buffered >= MIN_BUFFER) {
      drainBuffer(wholeChunks(buffered));
    }
  }

  @Override
  public synchronized void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    openOutputs.decrementAndGet();
    try (data;
        sums) {
      drainBuffer(buffered);
      drainSums();
    } finally {
      // No write finds room now, so each reaches the check in makeRoom.
      buffer = new byte[0];
      buffered = 0;
    }
  }

  private synchronized long position() {
    return drained + buffered;
  }

  /** Goes straight to the output, so that a write takes one lock and not two. */
  @SuppressWarnings("UnsynchronizedOverridesSynchronized") // The output has the lock.
  private static final class DataStream extends FSDataOutputStream {
    private final SummedOutput output;

    DataStream(SummedOutput output) {
      super(output, null);
      this.output = output;
      this.out = output;
    }

    @Override
    public void write(int value) throws IOException {
      output.write(value);
      count(1);
    }

    @Override
    public void write(byte[] source, int offset, int length) throws IOException {
      output.write(source, offset, length);
      count(length);
    }

    private void count(int length) {
      written = (int) Math.min(Integer.MAX_VALUE, (long) written + length);
    }

    @Override
    public long getPos() {
      return output.position();
    }
  }
}
