package io.millrace.cluster.worker;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** Lets a job have a copy of what its threads print, in a process that many jobs share. */
public final class TaskOutput extends OutputStream {
  private static final ThreadLocal<@Nullable OutputStream> COPY = new InheritableThreadLocal<>();

  private final PrintStream original;

  private TaskOutput(PrintStream original) {
    this.original = original;
  }

  /** Wraps the standard streams. Logging goes through them if it is set up afterwards. */
  public static void install() {
    System.setOut(new PrintStream(new TaskOutput(System.out), true, Charset.defaultCharset()));
    System.setErr(new PrintStream(new TaskOutput(System.err), true, Charset.defaultCharset()));
  }

  /** Holds for this thread and those that it starts. */
  static void copyTo(OutputStream copy) {
    COPY.set(copy);
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    original.write(bytes, offset, length);
    OutputStream copy = COPY.get();
    if (copy != null) {
      copy.write(bytes, offset, length);
    }
  }

  @Override
  public void flush() {
    original.flush();
  }
}
