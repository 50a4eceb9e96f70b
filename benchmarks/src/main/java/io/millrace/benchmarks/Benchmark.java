package io.millrace.benchmarks;

import static java.util.stream.Collectors.joining;

import io.millrace.benchmarks.workload.Catalog;
import io.millrace.benchmarks.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code benchmarks/run}. */
@Command(
    name = "benchmarks/run",
    sortOptions = false,
    description = {
      "Races engines on seeded input, timing whole processes in turn, and compares their answers."
          + " Appends each run to runs.tsv in the directory as it ends. Exits with 1 if a run fails or gives a different answer."
    })
public final class Benchmark implements Callable<Integer> {
  private static final double SLOWEST_KEPT = 1.5;

  @Option(
      names = "--workloads",
      split = ",",
      arity = "1..*",
      paramLabel = "NAME",
      description = "Workloads or groups of them; by default the group headline")
  List<String> workloadNames = List.of(Catalog.HEADLINE);

  @Option(names = "--list", description = "Print the groups and their workloads")
  boolean list;

  @Option(
      names = "--engines",
      split = ",",
      arity = "1..*",
      paramLabel = "NAME",
      description =
          "Of hadoop, duckdb, spark-sql, spark-rdd, flink, pipelined and materialized; by default all that have the workload")
  List<String> engineNames = List.of();

  @Option(
      names = "--drop-slow",
      description =
          "Run a JVM peer only once if it then takes over "
              + SLOWEST_KEPT
              + " times as long as the fastest of them")
  boolean dropSlow;

  @Option(names = "--print", description = "Prepare inputs and print the commands, but run none")
  boolean print;

  @Mixin final RaceOptions options = new RaceOptions();

  public static void main(String[] args) {
    System.exit(new CommandLine(new Benchmark()).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    options.settle();
    Catalog catalog = new Catalog(options.jars, options.scale);
    if (list) {
      System.out.println(catalog.listing());
      return 0;
    }
    List<Workload> workloads = options.select(catalog, workloadNames);
    List<Engine> engines = select(Engine.all(options.checkout), Engine::name, engineNames);
    for (Workload workload : workloads) {
      if (enginesFor(workload, engines).isEmpty()) {
        throw options.refusal("none of the engines " + engineNames + " has " + workload.name());
      }
    }
    if (print) {
      printCommands(workloads, engines);
      return 0;
    }
    warmUp(catalog, workloads, engines);

    RunLog log = new RunLog(options.directory.resolve("runs.tsv"), options.scale, options.seed);
    double slowest = dropSlow ? SLOWEST_KEPT : Double.POSITIVE_INFINITY;
    StringBuilder table = new StringBuilder(Table.header());
    boolean agreed = true;
    for (Workload workload : workloads) {
      System.err.println("Racing " + workload.name() + ":");
      List<Result> results =
          race(workload, log).run(enginesFor(workload, engines), options.runs, slowest);
      table.append(Table.rows(workload.name(), results));
      agreed &= results.stream().allMatch(result -> result.fault() == null);
    }
    System.out.printf(
        "Scale %s, seed %d, median of %d, %d cores, Java %s.%n"
            + "Each answer is compared with that of the first engine listed. The last two columns"
            + " are the fastest JVM peer's time, and DuckDB's, over the row's.%n%n%s",
        options.scale,
        options.seed,
        options.runs,
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("java.version"),
        table);
    return agreed ? 0 : 1;
  }

  private void warmUp(Catalog catalog, List<Workload> workloads, List<Engine> engines)
      throws IOException, InterruptedException {
    System.err.println("A first run, not counted, lets each engine build and make its caches:");
    Set<String> done = new HashSet<>();
    for (Workload workload : workloads) {
      Workload tiny = catalog.tiny(workload.program());
      for (Engine engine : enginesFor(workload, engines)) {
        if (done.add(tiny.name() + " " + engine.name())) {
          race(tiny, (name, result) -> {}).run(List.of(engine), 1, Double.POSITIVE_INFINITY);
        }
      }
    }
  }

  private static List<Engine> enginesFor(Workload workload, List<Engine> engines) {
    return engines.stream().filter(engine -> engine.runs(workload.program())).toList();
  }

  private Race race(Workload workload, Race.Listener listener) throws IOException {
    return new Race(workload, options.input(workload), options.directory, listener);
  }

  private void printCommands(List<Workload> workloads, List<Engine> engines)
      throws IOException, InterruptedException {
    for (Workload workload : workloads) {
      Path input = options.input(workload);
      for (Engine engine : enginesFor(workload, engines)) {
        List<String> command =
            engine.command(workload.program(), input, options.directory.resolve("out"));
        System.out.println("# " + workload.name() + " on " + engine.name());
        System.out.println(command.stream().map(Benchmark::quoted).collect(joining(" ")));
      }
    }
  }

  private static String quoted(String word) {
    return word.matches("[\\w/.:=+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  private <T> List<T> select(List<T> all, Function<T, String> nameOf, List<String> wanted) {
    List<String> known = all.stream().map(nameOf).toList();
    for (String name : wanted) {
      if (!known.contains(name)) {
        throw options.refusal("'" + name + "' is not one of " + String.join(", ", known));
      }
    }
    return all.stream().filter(t -> wanted.isEmpty() || wanted.contains(nameOf.apply(t))).toList();
  }
}
