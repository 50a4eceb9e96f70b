package io.millrace.benchmarks.chaos;

import io.millrace.dataflow.Dataflow;
import io.millrace.dataflow.Dataset;
import io.millrace.dataflow.KeyedDataset;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Dataflow programs over the {@link Numbers}. */
final class Dataflows {
  static final int ROUNDS = 3;
  private static final int PARTITIONS = 3;

  private Dataflows() {}

  /** Reads a cache twice. */
  static void join(Configuration conf, Path directory) {
    run(
        conf,
        directory,
        numbers -> {
          KeyedDataset<Long, Long> groups = numbers.cache().keyBy(Numbers::group);
          return groups
              .join(groups.reduce(Long::sum), (number, sum) -> number + "\t" + sum)
              .values();
        });
  }

  static void scatterAndSort(Configuration conf, Path directory) {
    run(conf, directory, numbers -> scatter(numbers).sort());
  }

  static void loop(Configuration conf, Path directory) {
    run(
        conf,
        directory,
        numbers ->
            scatter(numbers).checkpoint().iterate(ROUNDS, round -> scatter(round.map(n -> n + 1))));
  }

  private static void run(
      Configuration conf, Path directory, Function<Dataset<Long>, Dataset<?>> program) {
    try (Dataflow flow = Dataflow.create(conf)) {
      Dataset<Long> numbers = pausing(flow.readLines(Numbers.DIRECTORY).map(Long::valueOf));
      program.apply(numbers).map(Object::toString).writeLines(Program.output(directory).toString());
    }
  }

  /** No two attempts agree, so consumers that read different ones lose and repeat numbers. */
  private static Dataset<Long> scatter(Dataset<Long> numbers) {
    return pausing(
        numbers.partitionBy(PARTITIONS, n -> ThreadLocalRandom.current().nextInt(PARTITIONS)));
  }

  private static Dataset<Long> pausing(Dataset<Long> numbers) {
    return numbers.mapPartitions(
        (partition, out) -> {
          partition.forEach(out::emit);
          Numbers.pause();
        });
  }
}
