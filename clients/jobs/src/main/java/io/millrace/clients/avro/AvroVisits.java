package io.millrace.clients.avro;

import io.millrace.clients.JobChain;
import io.millrace.clients.Visit;
import io.millrace.clients.VisitRecords;
import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.mapred.AvroKey;
import org.apache.avro.mapred.AvroValue;
import org.apache.avro.mapreduce.AvroJob;
import org.apache.avro.mapreduce.AvroKeyInputFormat;
import org.apache.avro.mapreduce.AvroKeyOutputFormat;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.util.ToolRunner;

/**
 * Stores the log as generic Avro records, then sums each user's time in each section from those.
 */
@SuppressWarnings("SameNameButDifferent") // Mappers and reducers each have a Context.
public final class AvroVisits extends JobChain {
  private static final Schema PAIR =
      SchemaBuilder.record("Pair")
          .fields()
          .requiredString("section")
          .requiredString("user")
          .endRecord();

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new AvroVisits(), args));
  }

  @Override
  protected Step[] steps() {
    return new Step[] {AvroVisits::store, AvroVisits::sum};
  }

  private static void store(Job job) {
    job.setMapperClass(Store.class);
    job.setNumReduceTasks(0);
    job.setOutputFormatClass(AvroKeyOutputFormat.class);
    AvroJob.setOutputKeySchema(job, VisitRecords.SCHEMA);
  }

  private static void sum(Job job) {
    job.setInputFormatClass(AvroKeyInputFormat.class);
    AvroJob.setInputKeySchema(job, VisitRecords.SCHEMA);
    job.setMapperClass(ByPair.class);
    AvroJob.setMapOutputKeySchema(job, PAIR);
    AvroJob.setMapOutputValueSchema(job, Schema.create(Schema.Type.INT));
    job.setReducerClass(Sum.class);
  }

  static final class Store
      extends Mapper<LongWritable, Text, AvroKey<GenericRecord>, NullWritable> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      context.write(new AvroKey<>(VisitRecords.parse(line)), NullWritable.get());
    }
  }

  static final class ByPair
      extends Mapper<
          AvroKey<GenericRecord>, NullWritable, AvroKey<GenericRecord>, AvroValue<Integer>> {
    private final GenericRecord pair = new GenericData.Record(PAIR);

    @Override
    protected void map(AvroKey<GenericRecord> key, NullWritable none, Context context)
        throws IOException, InterruptedException {
      GenericRecord visit = key.datum();
      pair.put("section", Visit.section(visit.get("page").toString()));
      pair.put("user", visit.get("user"));
      context.write(new AvroKey<>(pair), new AvroValue<>((Integer) visit.get("seconds")));
    }
  }

  static final class Sum
      extends Reducer<AvroKey<GenericRecord>, AvroValue<Integer>, Text, LongWritable> {
    @Override
    protected void reduce(
        AvroKey<GenericRecord> key, Iterable<AvroValue<Integer>> times, Context context)
        throws IOException, InterruptedException {
      long total = 0;
      for (AvroValue<Integer> seconds : times) {
        total += seconds.datum();
      }
      GenericRecord pair = key.datum();
      context.write(
          new Text(pair.get("section") + "\t" + pair.get("user")), new LongWritable(total));
    }
  }
}
