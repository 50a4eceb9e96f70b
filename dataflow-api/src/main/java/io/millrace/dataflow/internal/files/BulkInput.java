package io.millrace.dataflow.internal.files;

import java.io.IOException;
import java.io.InputStream;

/** A stream that is meant to be read many bytes at a time. */
abstract class BulkInput extends InputStream {
  /** Reads at least one byte and at most {@code length}, or returns -1 at the end. */
  abstract int readSome(byte[] target, int offset, int length) throws IOException;

  @Override
  public final int read(byte[] target, int offset, int length) throws IOException {
    return length == 0 ? 0 : readSome(target, offset, length);
  }

  @Override
  public final int read() throws IOException {
    byte[] one = new byte[1];
    return readSome(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }
}
