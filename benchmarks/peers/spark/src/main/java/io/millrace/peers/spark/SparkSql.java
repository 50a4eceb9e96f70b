package io.millrace.peers.spark;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.collect_list;
import static org.apache.spark.sql.functions.concat_ws;
import static org.apache.spark.sql.functions.explode;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.size;
import static org.apache.spark.sql.functions.split;
import static org.apache.spark.sql.functions.sum;

import io.millrace.peers.queries.TpchQuery;
import java.io.IOException;
import java.util.Arrays;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The workloads on DataFrames. Takes the arguments of {@code millrace example}. */
public final class SparkSql {
  private final SparkSession spark;
  private final String input;

  private SparkSql(SparkSession spark, String input) {
    this.spark = spark;
    this.input = input;
  }

  public static void main(String[] args) throws IOException {
    // Writes no checksum files. RDDs refuse this file system.
    SparkConf settings =
        LocalSpark.settings(args[0])
            .set("spark.hadoop.fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
    try (SparkSession spark = SparkSession.builder().config(settings).getOrCreate()) {
      SparkSql workloads = new SparkSql(spark, args[args.length - 2]);
      Dataset<Row> lines =
          switch (args[0]) {
            case "wordcount" -> tabSeparated(workloads.wordCount());
            case "sort" -> workloads.lines().sort("value");
            case "pagerank" -> tabSeparated(workloads.pageRank());
            case "tpch" -> tabSeparated(workloads.tpch(TpchQuery.numbered(args[1])));
            default -> throw new IllegalArgumentException("There is no workload " + args[0]);
          };
      lines.write().text(args[args.length - 1]);
    }
  }

  private Dataset<Row> wordCount() {
    return lines().select(explode(split(col("value"), " ")).as("word")).groupBy("word").count();
  }

  /** The links stay cached and partitioned, so that a round shuffles only partial sums. */
  private Dataset<Row> pageRank() {
    Dataset<Row> links =
        csv(input, "\t", "id INT, target INT")
            .repartition(LocalSpark.PARTITIONS, col("id"))
            .groupBy("id")
            .agg(collect_list("target").as("targets"))
            .cache();
    Column rank = coalesce(col("total"), lit(0.0)).multiply(0.85).plus(0.15).as("rank");
    Dataset<Row> vertices = links.withColumn("rank", lit(1.0));
    for (int round = 1; round <= LocalSpark.PAGERANK_ROUNDS; round++) {
      Dataset<Row> received =
          vertices
              .select(col("targets"), col("rank").divide(size(col("targets"))).as("share"))
              .select(explode(col("targets")).as("id"), col("share"))
              .groupBy("id")
              .agg(sum("share").as("total"));
      // A vertex without links passes nothing on, so it matters only at the end.
      String join = round < LocalSpark.PAGERANK_ROUNDS ? "left" : "full";
      vertices =
          links
              .join(received.hint("shuffle_hash"), "id", join)
              .select(col("id"), col("targets"), rank);
    }
    return vertices.select("id", "rank");
  }

  private Dataset<Row> tpch(TpchQuery query) {
    spark.conf().set("spark.sql.join.preferSortMergeJoin", false);
    for (TpchQuery.Table table : query.tables()) {
      csv(input + "/" + table.name() + ".tbl", "|", table.columnsWithTextDates())
          .createOrReplaceTempView(table.name());
    }
    return spark.sql(query.sql());
  }

  private Dataset<Row> lines() {
    return spark.read().text(input);
  }

  private Dataset<Row> csv(String path, String delimiter, String columns) {
    return spark.read().schema(columns).option("sep", delimiter).option("quote", "").csv(path);
  }

  private static Dataset<Row> tabSeparated(Dataset<Row> rows) {
    return rows.select(
        concat_ws(
            "\t", Arrays.stream(rows.columns()).map(name -> col(name)).toArray(Column[]::new)));
  }
}
