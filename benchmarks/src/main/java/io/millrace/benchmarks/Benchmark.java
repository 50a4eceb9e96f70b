package io.millrace.benchmarks;

import static java.util.stream.Collectors.joining;

import io.millrace.benchmarks.workload.Catalog;
import io.millrace.benchmarks.workload.Ranks;
import io.millrace.benchmarks.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options of {@code benchmarks/run}. */
@Command(
    name = "benchmarks/run",
    sortOptions = false,
    description = {
      "Races engines on seeded input, timing whole processes in turn, and compares their answers."
          + " Exits with 1 if a run fails or gives a different answer."
    })
public final class Benchmark implements Callable<Integer> {
  private final Path checkout = Path.of(System.getProperty("io.millrace.checkout"));
  private final Path jars = checkout.resolve("benchmarks/target");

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
      description = "Of hadoop, pipelined and materialized; by default all")
  List<String> engineNames = List.of();

  @Option(names = "--scale", description = "Multiplies the input sizes; by default 1")
  double scale = 1;

  @Option(names = "--seed", description = "Determines the inputs; by default 1")
  long seed = 1;

  @Option(names = "--runs", description = "Timed runs of each engine; by default 3")
  int runs = 3;

  @Option(
      names = "--dir",
      description =
          "For inputs, which are kept, outputs and logs; by default benchmarks/target/data")
  Path directory = jars.resolve("data");

  @Option(names = "--print", description = "Prepare inputs and print the commands, but run none")
  boolean print;

  @Option(names = "--help", usageHelp = true, description = "Print this text")
  boolean help;

  public static void main(String[] args) {
    System.exit(new CommandLine(new Benchmark()).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!(scale > 0) || runs < 1) {
      throw refusal("--scale and --runs must be above zero");
    }
    directory = directory.toAbsolutePath();
    Catalog catalog = new Catalog(jars, scale);
    if (list) {
      System.out.println(catalog.listing());
      return 0;
    }
    List<Workload> workloads;
    try {
      workloads = catalog.select(workloadNames);
    } catch (IllegalArgumentException e) {
      throw refusal(String.valueOf(e.getMessage()));
    }
    List<Engine> engines = select(Engine.all(checkout), Engine::name, engineNames);
    if (print) {
      printCommands(workloads, engines);
      return 0;
    }
    System.err.println("A first run, not counted, lets each engine build and make its caches:");
    race(Workload.tiny(jars), engines, 1);

    StringBuilder table = new StringBuilder(Table.header());
    boolean agreed = true;
    for (Workload workload : workloads) {
      System.err.println("Racing " + workload.name() + ":");
      List<Result> results = race(workload, engines, runs);
      table.append(Table.rows(workload.name(), results));
      agreed &= results.stream().allMatch(result -> result.fault() == null);
    }
    System.out.printf(
        "Scale %s, seed %d, median of %d, %d cores, Java %s.%n"
            + "Each answer is compared with the first from %s: byte for byte, or ranks within a"
            + " relative %s.%n%n%s",
        scale,
        seed,
        runs,
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("java.version"),
        engines.get(0).name(),
        Ranks.TOLERANCE,
        table);
    return agreed ? 0 : 1;
  }

  private List<Result> race(Workload workload, List<Engine> engines, int rounds)
      throws IOException, InterruptedException {
    return new Race(workload, input(workload), directory).run(engines, rounds);
  }

  private Path input(Workload workload) throws IOException {
    return workload.input().prepare(directory.resolve("inputs"), seed);
  }

  private void printCommands(List<Workload> workloads, List<Engine> engines) throws IOException {
    for (Workload workload : workloads) {
      Path input = input(workload);
      for (Engine engine : engines) {
        List<String> command = engine.command(workload, input, directory.resolve("out"));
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
        throw refusal("'" + name + "' is not one of " + String.join(", ", known));
      }
    }
    return all.stream().filter(t -> wanted.isEmpty() || wanted.contains(nameOf.apply(t))).toList();
  }

  private ParameterException refusal(String message) {
    return new ParameterException(new CommandLine(this), message);
  }
}
