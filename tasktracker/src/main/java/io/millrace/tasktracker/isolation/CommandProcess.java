package io.millrace.tasktracker.isolation;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** One streaming command, as Streaming sees it, which remembers enough to explain its failure. */
final class CommandProcess extends Process {
  private static final int SECONDS_FOR_LAST_WORDS = 2;

  private final String command;
  private final ProcessGroup group;
  private final Process process;
  private final LastLines lastErrors = new LastLines();
  private final CountDownLatch errorsEnded = new CountDownLatch(1);
  private final InputStream errors;
  private final CommandInput input;
  private volatile boolean destroyed;

  CommandProcess(ProcessBuilder builder) throws IOException {
    command = asWritten(builder.command(), builder.directory().toPath());
    group = ProcessGroup.start(builder);
    process = group.leader();
    input = new CommandInput(process.getOutputStream());
    errors =
        new FilterInputStream(process.getErrorStream()) {
          @Override
          public int read(byte[] bytes, int offset, int length) throws IOException {
            int count = in.read(bytes, offset, length);
            if (count < 0) {
              errorsEnded.countDown();
            } else {
              lastErrors.add(bytes, offset, count);
            }
            return count;
          }
        };
  }

  /** Streaming has made the program's name absolute, in a directory that will soon be gone. */
  private static String asWritten(List<String> command, Path directory) {
    List<String> words = new ArrayList<>();
    for (String word : command) {
      String shown = word.replace(directory + "/./", "");
      words.add(shown.contains(" ") ? "'" + shown + "'" : shown);
    }
    return String.join(" ", words);
  }

  /** Whether Streaming has seen it through. */
  boolean isDone() {
    return destroyed;
  }

  boolean hasFailed() {
    return !process.isAlive() && process.exitValue() != 0;
  }

  String describe() {
    return "\nThe command `"
        + command
        + (process.isAlive() ? "` was still running." : "` exited with status " + exitValue() + ".")
        + lastErrors.quote("The last lines of its standard error:");
  }

  void close() {
    group.close();
  }

  @Override
  public CommandInput getOutputStream() {
    return input;
  }

  @Override
  public InputStream getInputStream() {
    return process.getInputStream();
  }

  @Override
  public InputStream getErrorStream() {
    return errors;
  }

  /** At a failure, Streaming gives up without waiting for the thread that reads the errors. */
  @Override
  public int waitFor() throws InterruptedException {
    int status = process.waitFor();
    if (status != 0) {
      var unused = errorsEnded.await(SECONDS_FOR_LAST_WORDS, TimeUnit.SECONDS);
    }
    return status;
  }

  @Override
  public int exitValue() {
    return process.exitValue();
  }

  @Override
  public void destroy() {
    destroyed = true;
    process.destroy();
  }
}
