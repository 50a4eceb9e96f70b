package io.millrace.peers.spark;

import org.apache.spark.SparkConf;

/** The settings that were found to help Spark on one machine. */
final class LocalSpark {
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  static final int PARTITIONS = 2 * CORES;
  static final int PAGERANK_ROUNDS = 10;

  private LocalSpark() {}

  static SparkConf settings(String name) {
    return new SparkConf()
        .setAppName(name)
        .setMaster("local[" + CORES + "]")
        .set("spark.driver.host", "127.0.0.1")
        .set("spark.driver.bindAddress", "127.0.0.1")
        .set("spark.ui.enabled", "false")
        .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
        .set("spark.sql.shuffle.partitions", Integer.toString(PARTITIONS))
        .set("spark.shuffle.compress", "false")
        .set("spark.shuffle.file.buffer", "1m")
        .set("spark.hadoop.mapreduce.fileoutputcommitter.algorithm.version", "2");
  }
}
