package io.millrace.peers.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/** Takes TASKS STAGES REPORT, runs so many stages of empty tasks, and reports on the last. */
public final class SparkEmptyTasks {
  private SparkEmptyTasks() {}

  public static void main(String[] args) throws IOException {
    int tasks = Integer.parseInt(args[0]);
    SparkConf settings =
        LocalSpark.settings("empty tasks")
            .setMaster("local[2]")
            // Kryo costs each task more than it saves on so little.
            .set("spark.serializer", "org.apache.spark.serializer.JavaSerializer");
    try (JavaSparkContext spark = new JavaSparkContext(settings)) {
      for (int stage = 0; stage < Integer.parseInt(args[1]); stage++) {
        long start = System.nanoTime();
        long partitions = spark.parallelize(Collections.nCopies(tasks, 1), tasks).count();
        long nanos = System.nanoTime() - start;
        Files.write(Path.of(args[2]), List.of("partitions=" + partitions, "nanos=" + nanos));
      }
    }
  }
}
