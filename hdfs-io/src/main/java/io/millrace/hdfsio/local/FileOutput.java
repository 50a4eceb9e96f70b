package io.millrace.hdfsio.local;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.fs.Syncable;
import org.apache.hadoop.fs.impl.StoreImplementationUtils;

/** An unbuffered stream to a file, whose failures name the file. */
final class FileOutput extends OutputStream implements Syncable, StreamCapabilities {
  private final File file;
  private final FileOutputStream out;

  FileOutput(File file, boolean append) throws FileNotFoundException {
    this.file = file;
    this.out = new FileOutputStream(file, append);
  }

  @Override
  public void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] source, int offset, int length) {
    try {
      out.write(source, offset, length);
    } catch (IOException e) {
      throw UnixFiles.diskFailure("write", file, e);
    }
  }

  @Override
  public void hflush() throws IOException {
    out.flush();
  }

  @Override
  public void hsync() throws IOException {
    out.getFD().sync();
  }

  @Override
  public boolean hasCapability(String capability) {
    return StoreImplementationUtils.isProbeForSyncable(capability);
  }

  @Override
  public void close() throws IOException {
    try {
      out.close();
    } catch (IOException e) {
      throw new IOException("Cannot close " + file + ": " + e.getMessage(), e);
    }
  }
}
