package io.millrace.tasktracker.isolation;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** A command's standard input, without the two locks that Streaming takes for every write. */
@SuppressWarnings("UnsynchronizedOverridesSynchronized") // One thread feeds a command.
final class CommandInput extends DataOutputStream {
  /** As Streaming's, so that a command that stops reading breaks the pipe no sooner. */
  private static final int BUFFER_SIZE = 128 << 10;

  CommandInput(OutputStream pipe) {
    super(new Buffer(pipe));
  }

  @Override
  public void write(int value) throws IOException {
    out.write(value);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    out.write(bytes, offset, length);
  }

  private static final class Buffer extends OutputStream {
    private final OutputStream pipe;
    private final byte[] held = new byte[BUFFER_SIZE];
    private int count;

    Buffer(OutputStream pipe) {
      this.pipe = pipe;
    }

    @Override
    public void write(int value) throws IOException {
      if (count == held.length) {
        drain();
      }
      held[count++] = (byte) value;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      if (length > held.length - count) {
        drain();
      }
      if (length > held.length) {
        pipe.write(bytes, offset, length);
      } else {
        System.arraycopy(bytes, offset, held, count, length);
        count += length;
      }
    }

    @Override
    public void flush() throws IOException {
      drain();
      pipe.flush();
    }

    @Override
    public void close() throws IOException {
      try (pipe) {
        drain();
      }
    }

    private void drain() throws IOException {
      if (count > 0) {
        pipe.write(held, 0, count);
        count = 0;
      }
    }
  }
}
