package io.millrace.benchmarks;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What a process cost from launch to exit. Without GNU time, the last two figures are NaN. */
record Measurement(double seconds, double cpuSeconds, double peakMegabytes) {
  private static final Path GNU_TIME = Path.of("/usr/bin/time");

  /**
   * Runs a command, unaffected by the caller's Hadoop settings.
   *
   * @throws IOException if it fails
   */
  static Measurement of(List<String> command, Path directory, Path log)
      throws IOException, InterruptedException {
    Path usage = directory.resolve("usage");
    boolean timed = System.getProperty("os.name").equals("Linux") && Files.isExecutable(GNU_TIME);
    List<String> words = new ArrayList<>(command);
    if (timed) {
      words.addAll(0, List.of(GNU_TIME.toString(), "-f", "%U %S %M", "-o", usage.toString()));
    }
    ProcessBuilder builder = new ProcessBuilder(words).directory(directory.toFile());
    builder.redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("HADOOP_"));

    long start = System.nanoTime();
    int exitCode = builder.start().waitFor();
    double seconds = (System.nanoTime() - start) / 1e9;
    if (exitCode != 0) {
      throw new IOException("exit code " + exitCode);
    }
    if (!timed) {
      return new Measurement(seconds, Double.NaN, Double.NaN);
    }
    double[] figures =
        Splitter.on(' ')
            .splitToStream(Files.readString(usage))
            .mapToDouble(Double::parseDouble)
            .toArray();
    return new Measurement(seconds, figures[0] + figures[1], figures[2] / 1024);
  }
}
