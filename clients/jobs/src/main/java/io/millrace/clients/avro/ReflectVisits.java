package io.millrace.clients.avro;

import io.millrace.clients.JobChain;
import io.millrace.clients.Visit;
import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.avro.mapred.AvroKey;
import org.apache.avro.mapreduce.AvroJob;
import org.apache.avro.mapreduce.AvroKeyValueOutputFormat;
import org.apache.avro.reflect.ReflectData;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.apache.hadoop.util.ToolRunner;

/** Sums each user's time in each section, keyed by a class that Avro encodes by reflection. */
public final class ReflectVisits extends JobChain {
  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new ReflectVisits(), args));
  }

  @Override
  protected Step[] steps() {
    return new Step[] {ReflectVisits::sum};
  }

  private static void sum(Job job) {
    Schema pair = ReflectData.get().getSchema(Pair.class);
    job.setMapperClass(ByPair.class);
    AvroJob.setMapOutputKeySchema(job, pair);
    job.setCombinerClass(IntSumReducer.class);
    job.setReducerClass(IntSumReducer.class);
    AvroJob.setOutputKeySchema(job, pair);
    job.setOutputValueClass(IntWritable.class);
    job.setOutputFormatClass(AvroKeyValueOutputFormat.class);
  }

  static final class Pair {
    String section = "";
    String user = "";

    @Override
    public boolean equals(Object other) {
      return other instanceof Pair pair && section.equals(pair.section) && user.equals(pair.user);
    }

    @Override
    public int hashCode() {
      return 31 * section.hashCode() + user.hashCode();
    }
  }

  static final class ByPair extends Mapper<LongWritable, Text, AvroKey<Pair>, IntWritable> {
    private final Pair pair = new Pair();

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      Visit visit = Visit.parse(line.toString());
      pair.section = Visit.section(visit.page());
      pair.user = visit.user();
      context.write(new AvroKey<>(pair), new IntWritable(visit.seconds()));
    }
  }
}
