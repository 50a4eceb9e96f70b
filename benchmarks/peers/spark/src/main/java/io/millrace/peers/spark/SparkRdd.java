package io.millrace.peers.spark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.StreamSupport;
import org.apache.spark.HashPartitioner;
import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.Optional;
import scala.Tuple2;

/** The workloads on RDDs. Takes the arguments of {@code millrace example}. */
public final class SparkRdd {
  private SparkRdd() {}

  public static void main(String[] args) {
    try (JavaSparkContext spark = new JavaSparkContext(LocalSpark.settings(args[0]))) {
      JavaRDD<String> lines = spark.textFile(args[1]);
      JavaRDD<String> result =
          switch (args[0]) {
            case "wordcount" -> tabSeparated(wordCount(lines));
            case "sort" ->
                lines
                    .mapToPair(line -> new Tuple2<>(line, true))
                    .sortByKey(true, LocalSpark.PARTITIONS)
                    .keys();
            case "pagerank" -> tabSeparated(pageRank(lines));
            default -> throw new IllegalArgumentException("There is no workload " + args[0]);
          };
      result.saveAsTextFile(args[2]);
    }
  }

  private static JavaPairRDD<String, Integer> wordCount(JavaRDD<String> lines) {
    // Few and long map tasks, so that each combines more.
    return lines
        .coalesce(LocalSpark.PARTITIONS / 2)
        .flatMap(line -> Arrays.asList(line.split(" ", -1)).iterator())
        .mapToPair(word -> new Tuple2<>(word, 1))
        .reduceByKey(Integer::sum, LocalSpark.PARTITIONS / 2);
  }

  /** The links stay cached and partitioned, so that a round shuffles only partial sums. */
  private static JavaPairRDD<Integer, Double> pageRank(JavaRDD<String> lines) {
    Partitioner byVertex = new HashPartitioner(LocalSpark.PARTITIONS / 2);
    JavaPairRDD<Integer, int[]> links =
        lines
            .mapToPair(SparkRdd::edge)
            .groupByKey(byVertex)
            .mapValues(
                targets ->
                    StreamSupport.stream(targets.spliterator(), false).mapToInt(t -> t).toArray())
            .cache();
    JavaPairRDD<Integer, Double> received =
        links.flatMapToPair(vertex -> shares(vertex._2(), 1)).reduceByKey(byVertex, Double::sum);
    for (int round = 2; round <= LocalSpark.PAGERANK_ROUNDS; round++) {
      received =
          links
              .leftOuterJoin(received)
              .values()
              .flatMapToPair(vertex -> shares(vertex._1(), rank(vertex._2())))
              .reduceByKey(byVertex, Double::sum);
    }
    return links.fullOuterJoin(received).mapValues(vertex -> rank(vertex._2()));
  }

  private static Tuple2<Integer, Integer> edge(String line) {
    int tab = line.indexOf('\t');
    return new Tuple2<>(
        Integer.parseInt(line, 0, tab, 10), Integer.parseInt(line, tab + 1, line.length(), 10));
  }

  private static Iterator<Tuple2<Integer, Double>> shares(int[] targets, double rank) {
    Double share = rank / targets.length;
    List<Tuple2<Integer, Double>> shares = new ArrayList<>(targets.length);
    for (int target : targets) {
      shares.add(new Tuple2<>(target, share));
    }
    return shares.iterator();
  }

  private static double rank(Optional<Double> received) {
    return 0.15 + 0.85 * received.orElse(0.0);
  }

  private static JavaRDD<String> tabSeparated(JavaPairRDD<?, ?> pairs) {
    return pairs.map(pair -> pair._1() + "\t" + pair._2());
  }
}
