package io.millrace.benchmarks;

import com.google.common.util.concurrent.AtomicDouble;
import io.millrace.benchmarks.workload.Catalog;
import io.millrace.benchmarks.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code benchmarks/cluster}, and its races. */
@Command(
    name = "benchmarks/cluster",
    sortOptions = false,
    description = {
      "Measures a standalone cluster on loopback. Exits with 1 if a run fails or gives a different"
          + " answer. The parts are:",
      "  overhead  two one-slot workers against an embedded run with two slots",
      "  loss      the same with one worker killed halfway and replaced",
      "  tasks     10,000 empty tasks at scale 1, against Spark, both warm",
      "  locality  bytes over the network on three hosts, placement on and off"
    })
public final class ClusterBenchmark implements Callable<Integer> {
  private static final int EMPTY_TASKS = 10_000;

  enum Part {
    OVERHEAD,
    LOSS,
    TASKS,
    LOCALITY
  }

  @Option(names = "--parts", split = ",", paramLabel = "PART", description = "By default all")
  List<Part> parts = List.of(Part.values());

  @Option(
      names = "--workloads",
      split = ",",
      paramLabel = "NAME",
      description = "For overhead and loss, as in benchmarks/run; by default terasort and df-q3")
  List<String> workloadNames = List.of("terasort", "df-q3");

  @Mixin final RaceOptions options = new RaceOptions();

  private boolean agreed = true;

  public static void main(String[] args) {
    CommandLine command = new CommandLine(new ClusterBenchmark());
    System.exit(command.setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    options.settle();
    Catalog catalog = new Catalog(options.jars, options.scale);
    List<Workload> workloads = options.select(catalog, workloadNames);
    System.out.printf(
        "Scale %s, seed %d, median of %d, %d cores.%n",
        options.scale, options.seed, options.runs, Runtime.getRuntime().availableProcessors());
    if (parts.contains(Part.OVERHEAD) || parts.contains(Part.LOSS)) {
      for (Workload workload : workloads) {
        race(workload);
      }
    }
    if (parts.contains(Part.TASKS)) {
      try (TwoWorkers cluster = new TwoWorkers(options.checkout, emptied("tasks"))) {
        cluster.start();
        int tasks = (int) Math.ceil(EMPTY_TASKS * options.scale);
        System.out.println(new EmptyTaskRace(options, cluster.daemons, tasks).run());
      }
    }
    if (parts.contains(Part.LOCALITY)) {
      Workload workload = catalog.manyMaps();
      Locality.Outcome outcome =
          new Locality(options.checkout, workload, emptied("locality"))
              .measure(options.input(workload));
      System.out.println("Placement on: " + outcome.placed());
      System.out.println("Placement off: " + outcome.unplaced());
    }
    return agreed ? 0 : 1;
  }

  /** The cluster runs the job twice in a round, first to warm the workers that are new. */
  private void race(Workload workload) throws IOException, InterruptedException {
    Path input = options.input(workload);
    try (TwoWorkers cluster = new TwoWorkers(options.checkout, emptied(workload.name()))) {
      cluster.start();
      Millrace embedded = new Millrace("embedded", options.checkout, List.of("millrace.slots=2"));
      Millrace client = Millrace.on(cluster.daemons, "cluster", options.checkout);
      AtomicDouble undisturbed = new AtomicDouble();
      List<Engine> engines = new ArrayList<>();
      if (parts.contains(Part.OVERHEAD)) {
        engines.add(embedded);
      }
      engines.add(Millrace.on(cluster.daemons, "warming", options.checkout));
      engines.add(client);
      if (parts.contains(Part.LOSS)) {
        engines.add(new LosingAWorker(client, cluster, undisturbed::get));
      }
      Race.Listener listener =
          (name, result) -> {
            if (result.engine().equals(client) && result.fault() == null) {
              undisturbed.set(result.last().seconds());
            }
          };
      report(
          workload.name(),
          new Race(workload, input, options.directory, listener)
              .run(engines, options.runs, Double.POSITIVE_INFINITY));
    }
  }

  private void report(String workload, List<Result> results) {
    Map<String, Double> seconds = new HashMap<>();
    for (Result result : results) {
      if (result.fault() == null) {
        seconds.put(result.engine().name(), result.median(Measurement::seconds));
      } else {
        agreed = false;
        System.out.println(workload + ", " + result.engine().name() + ": " + result.fault());
      }
    }
    compare(workload, seconds, "embedded", "cluster");
    compare(workload, seconds, "embedded", "warming");
    compare(workload, seconds, "cluster", "disturbed");
  }

  private static void compare(
      String workload, Map<String, Double> seconds, String base, String other) {
    Double before = seconds.get(base);
    Double after = seconds.get(other);
    if (before != null && after != null) {
      System.out.printf(
          "%s: %s %.2f s, %s %.2f s, %.2fx the time%n",
          workload, base, before, other, after, after / before);
    }
  }

  /** For one set of daemons, whose logs stay until the next time. */
  private Path emptied(String name) throws IOException {
    Path directory = options.directory.resolve("daemons").resolve(name);
    FileUtils.deleteDirectory(directory.toFile());
    return Files.createDirectories(directory);
  }
}
