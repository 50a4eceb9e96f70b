package com.example.jobs;

import static io.millrace.dataflow.HadoopOperators.mapper;

import io.millrace.dataflow.Dataflow;
import io.millrace.dataflow.Pair;
import io.millrace.dataflow.io.Compression;
import io.millrace.dataflow.io.Parquet;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;

/** Prints whether it can see Parquet's classes, and then rows that have been through a file. */
public final class ParquetFlow {
  private ParquetFlow() {}

  public record Row(String name, List<Integer> numbers) {}

  /** Numbers each task's records in a static field. */
  public static final class Numbering extends Mapper<Object, Text, Text, IntWritable> {
    private static int records;

    @Override
    protected void map(Object key, Text name, Context context)
        throws IOException, InterruptedException {
      context.write(name, new IntWritable(++records));
    }
  }

  public static void main(String[] args) {
    System.out.println(ParquetFlow.class.getResource("/org/apache/parquet/Version.class"));
    Parquet<Row> format = Parquet.of(Row.class);
    try (Dataflow flow = Dataflow.create()) {
      flow.of("a", "b")
          .partitionBy(2, name -> name.charAt(0) - 'a')
          .map(name -> new Pair<>(0, new Text(name)))
          .apply(mapper(Numbering.class))
          .map(pair -> new Row(pair.key().toString(), List.of(pair.value().get())))
          .write(format.to("out").compress(Compression.ZSTD));
      System.out.println(flow.read(format.from("out")).collect());
    }
  }
}
