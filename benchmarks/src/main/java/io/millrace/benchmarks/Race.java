package io.millrace.benchmarks;

import io.millrace.benchmarks.workload.Answer;
import io.millrace.benchmarks.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Runs one workload on each engine in turn, and holds every run to the first one's answer. */
final class Race {
  /** Hears of each run, once it has been given a time or a fault. */
  interface Listener {
    void runEnded(String workload, Result result) throws IOException;
  }

  private final Workload workload;
  private final Path input;
  private final Path directory;
  private final Listener listener;
  private @Nullable Answer expected;

  Race(Workload workload, Path input, Path directory, Listener listener) {
    this.workload = workload;
    this.input = input;
    this.directory = directory;
    this.listener = listener;
  }

  /**
   * Races engines that all have the workload's program.
   *
   * @param slowest how many times the fastest JVM peer's time another may take in the first round,
   *     and still run again
   */
  List<Result> run(List<Engine> engines, int rounds, double slowest)
      throws IOException, InterruptedException {
    List<Result> results = engines.stream().map(Result::new).toList();
    for (int round = 0; round < rounds; round++) {
      if (round == 1) {
        dropJvmPeersAbove(slowest * Result.fastest(results, Engine.Role.JVM_PEER), results);
      }
      for (Result result : results) {
        if (result.fault() == null && !result.dropped()) {
          runOnce(result);
          listener.runEnded(workload.name(), result);
        }
      }
    }
    return results;
  }

  private static void dropJvmPeersAbove(double seconds, List<Result> results) {
    for (Result result : results) {
      if (result.engine().role() == Engine.Role.JVM_PEER
          && result.fault() == null
          && result.last().seconds() > seconds) {
        result.drop();
      }
    }
  }

  private void runOnce(Result result) throws IOException, InterruptedException {
    String name = workload.name() + "-" + result.engine().name();
    Path log = Files.createDirectories(directory.resolve("logs")).resolve(name + ".log");
    Path work = directory.resolve("work");
    Path output = work.resolve("out");
    FileUtils.deleteDirectory(work.toFile());
    Files.createDirectory(work);
    try {
      Engine engine = result.engine();
      Measurement run =
          engine.measure(engine.command(workload.program(), input, output), work, log);
      System.err.printf("%s: %.2f s%n", name, run.seconds());
      Answer answer = workload.reader().read(output);
      if (expected == null) {
        expected = answer;
      }
      answer
          .differenceFrom(expected)
          .ifPresentOrElse(
              difference -> result.disqualify("different answer: " + difference),
              () -> result.add(run));
    } catch (IOException e) {
      result.disqualify("failed: " + e.getMessage() + "; see " + log);
    }
    // At once, or the kernel would write this output to disk while the next engine is timed.
    FileUtils.deleteDirectory(work.toFile());
  }
}
