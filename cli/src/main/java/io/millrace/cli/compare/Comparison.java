package io.millrace.cli.compare;

import io.millrace.mapreduce.client.JobWatcher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileUtil;
import org.jspecify.annotations.Nullable;

/**
 * Runs the driver in a child process. Only from outside can one learn the status that it exits
 * with, and report and tidy up however it ends.
 */
public final class Comparison {
  private static final String SCRATCH_PROPERTY = "io.millrace.compare.scratch";

  private final Path scratch;
  private final Report report;
  private @Nullable Process driver;
  private boolean finished;
  private boolean differs;

  private Comparison(Path scratch) {
    this.scratch = scratch;
    this.report = new Report(scratch);
  }

  /** If a supervisor started this process, has its jobs checked from now on and returns true. */
  public static boolean joinAsDriver() {
    String scratch = System.clearProperty(SCRATCH_PROPERTY);
    if (scratch != null) {
      JobWatcher.install(new JobChecker(Path.of(scratch)));
    }
    return scratch != null;
  }

  /**
   * Starts a JVM like this one, prints the report when it ends, and returns the exit status.
   *
   * @param main a main class, and the arguments that lead it to {@link #joinAsDriver}
   */
  public static int supervise(List<String> main, List<String> args)
      throws IOException, InterruptedException {
    Path temporary = Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
    if (!Files.isDirectory(temporary)) {
      Files.createDirectories(temporary);
    }
    Comparison comparison =
        new Comparison(Files.createTempDirectory(temporary, "millrace-compare"));
    Runtime.getRuntime().addShutdownHook(new Thread(comparison::finish));
    int status = comparison.start(main, args).waitFor();
    boolean differs = comparison.finish();
    return status == 0 && differs ? 1 : status;
  }

  private synchronized Process start(List<String> main, List<String> args) throws IOException {
    List<String> command = new ArrayList<>(List.of(Jvm.executable()));
    command.addAll(Jvm.flags());
    command.add("-D" + SCRATCH_PROPERTY + "=" + scratch);
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(main);
    command.addAll(args);
    driver = Jvm.builder(command).inheritIO().start();
    return driver;
  }

  /** Ends the driver if need be, reports once, and says whether a job really differs. */
  private synchronized boolean finish() {
    if (finished) {
      return differs;
    }
    finished = true;
    try {
      if (driver != null) {
        driver.destroy();
        driver.onExit().join();
      }
      differs = report.print(System.err);
      return differs;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the report in " + scratch, e);
    } finally {
      FileUtil.fullyDelete(scratch.toFile(), true);
    }
  }
}
