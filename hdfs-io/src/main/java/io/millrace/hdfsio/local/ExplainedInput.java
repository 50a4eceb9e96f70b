package io.millrace.hdfsio.local;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileRange;
import org.apache.hadoop.fs.StreamCapabilities;

/** Hadoop's own checksumming stream, with errors that name the {@code .crc} file. */
final class ExplainedInput extends FSInputStream implements StreamCapabilities {
  private final FSDataInputStream in;
  private final File file;

  ExplainedInput(FSDataInputStream in, File file) {
    this.in = in;
    this.file = file;
  }

  private ChecksumException explain(ChecksumException cause) {
    ChecksumException explained = ChecksumFile.mismatch(file, cause.getPos());
    explained.addSuppressed(cause);
    return explained;
  }

  @Override
  public int read() throws IOException {
    try {
      return in.read();
    } catch (ChecksumException e) {
      throw explain(e);
    }
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    try {
      return in.read(target, offset, length);
    } catch (ChecksumException e) {
      throw explain(e);
    }
  }

  @Override
  public int read(long position, byte[] target, int offset, int length) throws IOException {
    try {
      return in.read(position, target, offset, length);
    } catch (ChecksumException e) {
      throw explain(e);
    }
  }

  @Override
  public void readVectored(List<? extends FileRange> ranges, IntFunction<ByteBuffer> allocate)
      throws IOException {
    in.readVectored(ranges, allocate);
  }

  @Override
  public void seek(long position) throws IOException {
    try {
      in.seek(position);
    } catch (ChecksumException e) {
      throw explain(e);
    }
  }

  @Override
  public long skip(long count) throws IOException {
    try {
      return in.skip(count);
    } catch (ChecksumException e) {
      throw explain(e);
    }
  }

  @Override
  public long getPos() throws IOException {
    return in.getPos();
  }

  @Override
  public int available() throws IOException {
    return in.available();
  }

  @Override
  public boolean seekToNewSource(long position) {
    return false;
  }

  @Override
  public boolean hasCapability(String capability) {
    return in.hasCapability(capability);
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
