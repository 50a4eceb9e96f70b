package io.millrace.benchmarks;

import com.google.common.math.Quantiles;
import io.millrace.benchmarks.jobs.EmptyTasks;
import io.millrace.benchmarks.workload.Program.JobJar;
import io.millrace.cli.RealDaemons;
import io.millrace.core.tracker.JobStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;

/**
 * Times a stage of empty tasks on Spark and on a cluster, in turn. Each driver runs the stage
 * several times, and reports the time of the last.
 */
record EmptyTaskRace(RaceOptions options, RealDaemons daemons, int tasks) {
  private static final int STAGES = 3;

  /** Returns a line with the medians. */
  String run() throws IOException, InterruptedException {
    Path report = options.directory.resolve("empty-tasks.properties");
    List<String> arguments = List.of("" + tasks, "" + STAGES, report.toString());
    List<String> spark =
        DataflowPeer.sparkEmptyTasks(options.checkout.resolve("benchmarks/peers")).launcher();
    spark.addAll(arguments);
    JobJar job =
        new JobJar(
            options.jars.resolve("millrace-benchmarks-jobs.jar"),
            EmptyTasks.class.getName(),
            List.of(),
            (in, out) -> arguments);
    List<String> millrace =
        Millrace.on(daemons, "cluster", options.checkout).command(job, report, report);

    List<Double> onSpark = new ArrayList<>();
    List<Double> onCluster = new ArrayList<>();
    for (int run = 0; run < options.runs; run++) {
      onSpark.add(time("spark", spark, report));
      onCluster.add(time("cluster", millrace, report));
      checkAttempts();
    }
    double sparkSeconds = Quantiles.median().compute(onSpark);
    double clusterSeconds = Quantiles.median().compute(onCluster);
    return "%,d empty tasks: Spark %.2f s, cluster %.2f s, %.2fx as fast"
        .formatted(tasks, sparkSeconds, clusterSeconds, sparkSeconds / clusterSeconds);
  }

  private double time(String engine, List<String> command, Path report)
      throws IOException, InterruptedException {
    Path logs = Files.createDirectories(options.directory.resolve("logs"));
    Files.deleteIfExists(report);
    var unused = Measurement.of(command, logs, logs.resolve("empty-tasks-" + engine + ".log"));
    Properties figures = new Properties();
    try (var in = Files.newBufferedReader(report)) {
      figures.load(in);
    }
    if (Long.parseLong(figures.getProperty("partitions")) != tasks) {
      throw new IOException(engine + " was asked for " + tasks + " tasks, and reports " + figures);
    }
    double seconds = Long.parseLong(figures.getProperty("nanos")) / 1e9;
    System.err.printf("empty-tasks-%s: %.2f s%n", engine, seconds);
    return seconds;
  }

  /** The planner may give a task several partitions, which would not be the same work. */
  private void checkAttempts() throws IOException, InterruptedException {
    JobStatus job =
        Collections.max(daemons.tracker().jobs(), Comparator.comparing(JobStatus::startMillis));
    int attempts = job.stages().stream().mapToInt(JobStatus.StageStatus::launched).sum();
    if (attempts < tasks * STAGES) {
      throw new IOException("The cluster has launched only " + attempts + " attempts");
    }
  }
}
