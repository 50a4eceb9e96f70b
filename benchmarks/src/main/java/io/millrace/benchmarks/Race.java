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
  private final Workload workload;
  private final Path input;
  private final Path directory;
  private @Nullable Answer expected;

  Race(Workload workload, Path input, Path directory) {
    this.workload = workload;
    this.input = input;
    this.directory = directory;
  }

  List<Result> run(List<Engine> engines, int rounds) throws IOException, InterruptedException {
    List<Result> results = engines.stream().map(Result::new).toList();
    for (int round = 0; round < rounds; round++) {
      for (Result result : results) {
        if (result.fault() == null) {
          runOnce(result);
        }
      }
    }
    return results;
  }

  private void runOnce(Result result) throws IOException, InterruptedException {
    String name = workload.name() + "-" + result.engine().name();
    Path log = Files.createDirectories(directory.resolve("logs")).resolve(name + ".log");
    Path work = directory.resolve("work");
    Path output = work.resolve("out");
    FileUtils.deleteDirectory(work.toFile());
    Files.createDirectory(work);
    try {
      Measurement run = Measurement.of(result.engine().command(workload, input, output), work, log);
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
