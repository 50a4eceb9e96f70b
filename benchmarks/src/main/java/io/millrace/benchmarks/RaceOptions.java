package io.millrace.benchmarks;

import io.millrace.benchmarks.workload.Catalog;
import io.millrace.benchmarks.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that all races share. */
@SuppressWarnings("NullAway.Init") // Picocli sets the command.
final class RaceOptions {
  final Path checkout = Path.of(System.getProperty("io.millrace.checkout"));
  final Path jars = checkout.resolve("benchmarks/target");

  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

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

  @Option(names = "--help", usageHelp = true, description = "Print this text")
  boolean help;

  /** Refuses values out of range, and makes the directory absolute. */
  void settle() {
    if (!(scale > 0) || runs < 1) {
      throw refusal("--scale and --runs must be above zero");
    }
    directory = directory.toAbsolutePath();
  }

  List<Workload> select(Catalog catalog, List<String> names) {
    try {
      return catalog.select(names);
    } catch (IllegalArgumentException e) {
      throw refusal(String.valueOf(e.getMessage()));
    }
  }

  Path input(Workload workload) throws IOException {
    return workload.input().prepare(directory.resolve("inputs"), seed);
  }

  ParameterException refusal(String message) {
    return new ParameterException(command.commandLine(), message);
  }
}
