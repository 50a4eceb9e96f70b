package io.millrace.clients.parquet;

import io.millrace.clients.JobChain;
import io.millrace.clients.VisitRecords;
import java.io.IOException;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;
import org.apache.hadoop.util.ToolRunner;
import org.apache.parquet.avro.AvroParquetInputFormat;
import org.apache.parquet.avro.AvroParquetOutputFormat;
import org.apache.parquet.hadoop.ParquetOutputFormat;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Stores the log as Parquet, then sums each user's time from two of its columns. */
public final class ParquetVisits extends JobChain {
  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new ParquetVisits(), args));
  }

  @Override
  protected Step[] steps() {
    return new Step[] {ParquetVisits::store, ParquetVisits::sum};
  }

  private static void store(Job job) {
    job.setMapperClass(Store.class);
    job.setNumReduceTasks(0);
    job.setOutputFormatClass(AvroParquetOutputFormat.class);
    AvroParquetOutputFormat.setSchema(job, VisitRecords.SCHEMA);
    ParquetOutputFormat.setCompression(job, CompressionCodecName.SNAPPY);
  }

  private static void sum(Job job) {
    job.setInputFormatClass(AvroParquetInputFormat.class);
    AvroParquetInputFormat.setRequestedProjection(
        job,
        SchemaBuilder.record("Visit")
            .fields()
            .requiredString("user")
            .requiredInt("seconds")
            .endRecord());
    job.setMapperClass(ByUser.class);
    job.setCombinerClass(LongSumReducer.class);
    job.setReducerClass(LongSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(LongWritable.class);
  }

  static final class Store extends Mapper<LongWritable, Text, Void, GenericRecord> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      context.write(null, VisitRecords.parse(line));
    }
  }

  static final class ByUser extends Mapper<Void, GenericRecord, Text, LongWritable> {
    @Override
    protected void map(Void none, GenericRecord visit, Context context)
        throws IOException, InterruptedException {
      context.write(
          new Text(visit.get("user").toString()), new LongWritable((Integer) visit.get("seconds")));
    }
  }
}
