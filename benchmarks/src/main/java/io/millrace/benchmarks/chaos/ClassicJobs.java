package io.millrace.benchmarks.chaos;

import io.millrace.mapreduce.workflow.Workflow;
import io.millrace.mapreduce.workflow.WorkflowResult;
import java.io.IOException;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;

/** Hadoop jobs over the {@link Numbers}. Each throws its job's cause of failure. */
@SuppressWarnings("SameNameButDifferent") // Mappers and reducers each have their Context.
final class ClassicJobs {
  private static final int REDUCERS = 3;

  private ClassicJobs() {}

  static void sum(Configuration conf, Path directory) throws Exception {
    run(sumJob(conf, new Path(Numbers.DIRECTORY), Program.output(directory)));
  }

  static void scatter(Configuration conf, Path directory) throws Exception {
    run(scatterJob(conf, Program.output(directory)));
  }

  static void copy(Configuration conf, Path directory) throws Exception {
    Job job = job(conf, new Path(Numbers.DIRECTORY), Program.output(directory));
    job.setMapperClass(Copying.class);
    job.setNumReduceTasks(0);
    run(job);
  }

  static void scatterThenSum(Configuration conf, Path directory) throws Exception {
    Path between = new Path(directory, "between");
    Job sum = sumJob(conf, between, Program.output(directory));
    WorkflowResult result = Workflow.of(scatterJob(conf, between), sum).run(false);
    if (!result.isSuccessful()) {
      throw new IOException(result.failure().orElseThrow());
    }
    check(result.counters(sum).orElseThrow());
  }

  private static Job sumJob(Configuration conf, Path input, Path output) throws IOException {
    Job job = job(conf, input, output);
    job.setMapperClass(Grouping.class);
    job.setCombinerClass(LongSumReducer.class);
    job.setReducerClass(LongSumReducer.class);
    return job;
  }

  private static Job scatterJob(Configuration conf, Path output) throws IOException {
    Job job = job(conf, new Path(Numbers.DIRECTORY), output);
    job.setMapperClass(Scattering.class);
    job.setReducerClass(Gathering.class);
    return job;
  }

  private static Job job(Configuration conf, Path input, Path output) throws IOException {
    Job job = Job.getInstance(conf);
    job.setJarByClass(ClassicJobs.class);
    job.setNumReduceTasks(REDUCERS);
    job.setOutputKeyClass(LongWritable.class);
    job.setOutputValueClass(LongWritable.class);
    FileInputFormat.addInputPath(job, input);
    FileOutputFormat.setOutputPath(job, output);
    return job;
  }

  private static void run(Job job) throws Exception {
    if (!job.waitForCompletion(false)) {
      throw new IOException(job.getStatus().getFailureInfo());
    }
    check(job.getCounters());
  }

  private static void check(Counters counters) throws IOException {
    long read = counters.findCounter(TaskCounter.MAP_INPUT_RECORDS).getValue();
    if (read != Numbers.COUNT) {
      throw new IOException("Its maps count " + read + " records instead of " + Numbers.COUNT);
    }
  }

  private abstract static class Pausing<V> extends Mapper<LongWritable, Text, LongWritable, V> {
    static LongWritable parse(Text line) {
      return new LongWritable(Long.parseLong(line.toString()));
    }

    @Override
    protected void cleanup(Context context) throws InterruptedException {
      Numbers.pause();
    }
  }

  static final class Copying extends Pausing<NullWritable> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      context.write(parse(line), NullWritable.get());
    }
  }

  static final class Grouping extends Pausing<LongWritable> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      LongWritable number = parse(line);
      context.write(new LongWritable(Numbers.group(number.get())), number);
    }
  }

  /** No two attempts agree, so reducers that read different ones lose and repeat numbers. */
  static final class Scattering extends Pausing<LongWritable> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      context.write(new LongWritable(ThreadLocalRandom.current().nextLong()), parse(line));
    }
  }

  static final class Gathering
      extends Reducer<LongWritable, LongWritable, LongWritable, NullWritable> {
    @Override
    protected void reduce(LongWritable key, Iterable<LongWritable> numbers, Context context)
        throws IOException, InterruptedException {
      for (LongWritable number : numbers) {
        context.write(number, NullWritable.get());
      }
    }

    @Override
    protected void cleanup(Context context) throws InterruptedException {
      Numbers.pause();
    }
  }
}
