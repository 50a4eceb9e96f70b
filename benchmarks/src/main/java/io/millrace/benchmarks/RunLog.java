package io.millrace.benchmarks;

import static java.nio.file.StandardOpenOption.APPEND;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/**
 * A tab-separated file that gains a line as each run ends, so that a stopped race loses nothing.
 */
record RunLog(Path file, double scale, long seed) implements Race.Listener {
  private static final String HEADER =
      "time\tscale\tseed\tworkload\tengine\tseconds\tcpu_seconds\tpeak_mb\tfault\n";

  @Override
  public void runEnded(String workload, Result result) throws IOException {
    if (!Files.exists(file)) {
      Files.writeString(file, HEADER);
    }
    Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    String run = now + "\t" + scale + "\t" + seed + "\t" + workload + "\t" + result.engine().name();
    Files.writeString(file, run + "\t" + outcome(result) + "\n", APPEND);
  }

  private static String outcome(Result result) {
    if (result.fault() != null) {
      return "\t\t\t" + result.fault();
    }
    Measurement run = result.last();
    return String.format(
        Locale.ROOT, "%.2f\t%.1f\t%.0f\t", run.seconds(), run.cpuSeconds(), run.peakMegabytes());
  }
}
