package io.millrace.peers.flink;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.Partitioner;
import org.apache.flink.api.common.operators.Order;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.reader.TextLineInputFormat;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The workloads on DataStreams. */
final class StreamJobs {
  private static final int PAGERANK_ROUNDS = 10;
  private static final int SAMPLED_LINES = 10_000;
  private static final int[] NO_LINKS = {};

  /** A number, the shares of rank that it has received, and its links. */
  private static final TypeInformation<Tuple3<Integer, Double, int[]>> VERTEX =
      Types.TUPLE(Types.INT, Types.DOUBLE, Types.PRIMITIVE_ARRAY(Types.INT));

  private final StreamExecutionEnvironment flink;
  private final Path input;
  private final Path output;

  StreamJobs(Configuration settings, Path input, Path output) {
    this.flink = StreamExecutionEnvironment.getExecutionEnvironment(settings);
    this.input = input;
    this.output = output;
  }

  void wordCount() throws Exception {
    TypeInformation<Tuple2<String, Integer>> count = Types.TUPLE(Types.STRING, Types.INT);
    write(
        lines()
            .transform(
                "count",
                count,
                new PartialSums<String, String, Integer, Tuple2<String, Integer>>(
                    StreamJobs::countWords, Tuple2::of))
            .keyBy(word -> word.f0, Types.STRING)
            .sum(1)
            .map(word -> word.f0 + "\t" + word.f1));
  }

  private static void countWords(String line, Map<String, Integer> counts) {
    for (String word : line.split(" ", -1)) {
      counts.merge(word, 1, Integer::sum);
    }
  }

  void sort() throws Exception {
    String[] cuts = sampleCuts();
    Partitioner<String> byRange =
        (line, partitions) -> {
          int found = Arrays.binarySearch(cuts, line);
          return found >= 0 ? found : -found - 1;
        };
    // Flink refuses to sort on a field numbered zero.
    TypeInformation<Tuple2<Boolean, String>> sortable = Types.TUPLE(Types.BOOLEAN, Types.STRING);
    write(
        lines()
            .partitionCustom(byRange, line -> line)
            .map(line -> Tuple2.of(false, line), sortable)
            .fullWindowPartition()
            .sortPartition(1, Order.ASCENDING)
            .map(line -> line.f1));
  }

  /** DataStreams have no range partitioner. The input is in random order, so its start will do. */
  private String[] sampleCuts() throws IOException {
    try (Stream<String> lines = Files.lines(input.resolve("part-0"))) {
      List<String> sample = lines.limit(SAMPLED_LINES).sorted().toList();
      return IntStream.range(1, Flink.SLOTS)
          .mapToObj(i -> sample.get(i * sample.size() / Flink.SLOTS))
          .toArray(String[]::new);
    }
  }

  /** DataStreams do not iterate, so each round is a stage of one job. */
  void pageRank() throws Exception {
    DataStream<Tuple3<Integer, Double, int[]>> links =
        merged(lines().map(StreamJobs::edge, VERTEX));
    DataStream<Tuple3<Integer, Double, int[]>> vertices = links;
    for (int round = 0; round < PAGERANK_ROUNDS; round++) {
      boolean first = round == 0;
      PartialSums<Tuple3<Integer, Double, int[]>, Integer, Double, Tuple3<Integer, Double, int[]>>
          shares =
              new PartialSums<>(
                  (vertex, sums) -> share(first ? 1 : rank(vertex.f1), vertex.f2, sums),
                  (id, sum) -> Tuple3.of(id, sum, NO_LINKS));
      vertices = merged(vertices.transform("share", VERTEX, shares).union(links));
    }
    write(vertices.map(vertex -> vertex.f0 + "\t" + rank(vertex.f1)));
  }

  private static Tuple3<Integer, Double, int[]> edge(String line) {
    int tab = line.indexOf('\t');
    int[] target = {Integer.parseInt(line, tab + 1, line.length(), 10)};
    return Tuple3.of(Integer.parseInt(line, 0, tab, 10), 0.0, target);
  }

  private static void share(double rank, int[] targets, Map<Integer, Double> sums) {
    for (int target : targets) {
      sums.merge(target, rank / targets.length, Double::sum);
    }
  }

  private static double rank(double received) {
    return 0.15 + 0.85 * received;
  }

  private static DataStream<Tuple3<Integer, Double, int[]>> merged(
      DataStream<Tuple3<Integer, Double, int[]>> parts) {
    return parts
        .keyBy(vertex -> vertex.f0, Types.INT)
        .reduce(
            (a, b) -> {
              int[] links = Arrays.copyOf(a.f2, a.f2.length + b.f2.length);
              System.arraycopy(b.f2, 0, links, a.f2.length, b.f2.length);
              return Tuple3.of(a.f0, a.f1 + b.f1, links);
            });
  }

  private DataStream<String> lines() {
    var files = new org.apache.flink.core.fs.Path(input.toUri());
    return flink.fromSource(
        FileSource.forRecordStreamFormat(new TextLineInputFormat(), files).build(),
        WatermarkStrategy.noWatermarks(),
        "lines");
  }

  private void write(DataStream<String> lines) throws Exception {
    lines.sinkTo(new PartFileSink(output.toString()));
    flink.execute();
  }
}
