package io.millrace.dataflow;

import static com.google.common.base.Preconditions.checkState;

import io.millrace.dataflow.function.Emitter;
import io.millrace.dataflow.io.Csv;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The programs of {@link SmallHeapSlowTest}, each of which prints its answer. */
final class LargeJobs {
  private static final long ROWS = 10_000_000;

  /** About 210 bytes when stored, so that {@link #ROWS} of them are 2.1 GB. */
  record Row(long id, String padding) {
    static Row of(long id) {
      return new Row(id, Long.toString((id + 100) * 7919, 36).repeat(52).substring(0, 205));
    }
  }

  record Filed(int folder, String text) {}

  private LargeJobs() {}

  /** Visits each number below {@link #ROWS} once, out of order. */
  private static long scrambled(long n) {
    return n * 7_777_801 % ROWS;
  }

  public static void main(String[] args) throws IOException {
    try (Dataflow flow = Dataflow.create(args)) {
      Dataset<Row> rows = flow.range(0, ROWS).map(n -> Row.of(scrambled(n)));
      Dataset<Row> giant = flow.range(0, 1_500_000).map(Row::of);
      System.out.println(
          switch (flow.arguments().get(0)) {
            case "sort" -> runs(rows.sort(Order.by(Row::id)));
            case "group" ->
                rows.keyBy(row -> row.id() % 1000)
                    .mapGroups(Order.by(Row::id), (key, group) -> countRising(group, key, 1000))
                    .values()
                    .aggregate(Aggregates.sumLong(n -> n));
            case "join" ->
                rows.keyBy(Row::id)
                    .join(
                        flow.range(0, ROWS / 2).map(n -> Row.of(2 * n)).keyBy(Row::id), Row::equals)
                    .filter((id, same) -> same)
                    .values()
                    .count();
            case "giant-key" ->
                giant.keyBy(row -> 0).mapGroups((key, group) -> countRising(group, 0, 1)).collect()
                    + " "
                    + giant
                        .keyBy(row -> 0)
                        .fullJoin(flow.of(0, 1).keyBy(n -> n).hint(JoinHint.MERGE), (a, b) -> 1)
                        .values()
                        .count()
                    + " "
                    + flow.of(0, 1)
                        .keyBy(n -> n)
                        .leftJoin(giant.keyBy(row -> 0).hint(JoinHint.HASH), (a, b) -> 1)
                        .values()
                        .count();
            case "one-partition" -> runs(flow.range(0, 11_000_000).map(Row::of).coalesce(1));
            case "many-files" -> manyFiles(flow);
            default -> flow.readLines(flow.arguments().get(1)).map(l -> l.repeat(1 << 28)).count();
          });
    }
  }

  private static long countRising(Iterable<Row> rows, long first, long step) {
    long count = 0;
    for (Row row : rows) {
      checkState(row.id() == first + step * count++, "%s is out of order", row);
    }
    return count;
  }

  /** The first and last id, if all rise by one within and across partitions. */
  private static String runs(Dataset<Row> sorted) {
    long next = 0;
    for (Pair<Long, Long> run : sorted.mapPartitions(LargeJobs::describeRun).collect()) {
      checkState(run.key() == next, "A partition starts at %s, not at %s", run.key(), next);
      next += run.value();
    }
    return "0.." + next;
  }

  private static void describeRun(Iterable<Row> rows, Emitter<Pair<Long, Long>> out) {
    if (rows.iterator().hasNext()) {
      long first = rows.iterator().next().id();
      out.emit(new Pair<>(first, countRising(rows, first, 1)));
    }
  }

  private static String manyFiles(Dataflow flow) throws IOException {
    Path in = Files.createDirectories(Path.of("in"));
    for (int i = 0; i < 5000; i++) {
      Files.writeString(in.resolve("file" + i), (i + "\n").repeat(100));
    }
    flow.readLines("in")
        .map(line -> new Filed(Integer.parseInt(line) % 1000, line))
        .sort(Order.by(Filed::text), 1)
        .write(Csv.of(Filed.class).to("out").partitionBy("folder"));
    Dataset<Filed> back = flow.read(Csv.of(Filed.class).from("out"));
    return back.filter(row -> Integer.parseInt(row.text()) % 1000 == row.folder()).count()
        + " rows in "
        + back.map(Filed::folder).distinct().count();
  }
}
