package io.millrace.mapreduce.workflow;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;

/** Makes jobs for one engine, with their directories under one root. */
record Site(Configuration conf, Path root, Path text) {
  Path path(String name) {
    return new Path(root, name);
  }

  /** Counts the words of the text into a sequence file. */
  Job count(String name) throws IOException {
    Job job = sum(name);
    job.setInputFormatClass(TextInputFormat.class);
    FileInputFormat.setInputPaths(job, text);
    job.setMapperClass(Words.class);
    return job;
  }

  /** Sums by key what other jobs wrote. The job and its directory have one name. */
  Job sum(String name, String... inputs) throws IOException {
    Job job = Job.getInstance(conf, name);
    job.setInputFormatClass(SequenceFileInputFormat.class);
    for (String input : inputs) {
      FileInputFormat.addInputPath(job, path(input));
    }
    job.setReducerClass(LongSumReducer.class);
    job.setNumReduceTasks(2);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(LongWritable.class);
    job.setOutputFormatClass(SequenceFileOutputFormat.class);
    FileOutputFormat.setOutputPath(job, path(name));
    return job;
  }

  Job sum(String name, Class<? extends Mapper<?, ?, ?, ?>> mapper, String... inputs)
      throws IOException {
    Job job = sum(name, inputs);
    job.setMapperClass(mapper);
    return job;
  }

  Job mapOnly(String name, String... inputs) throws IOException {
    Job job = sum(name, Initials.class, inputs);
    job.setNumReduceTasks(0);
    return job;
  }

  boolean has(String name) throws IOException {
    return root.getFileSystem(conf).exists(path(name));
  }

  /** Emits a one for each word, and ignores its key. */
  static class Words extends Mapper<LongWritable, Text, Text, LongWritable> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      for (String word : line.toString().split(" ", -1)) {
        context.write(new Text(word), new LongWritable(1));
      }
    }
  }

  /** Cuts each key to two letters and doubles each value, in the objects that it is given. */
  static class Initials extends Mapper<Text, LongWritable, Text, LongWritable> {
    @Override
    protected void map(Text word, LongWritable count, Context context)
        throws IOException, InterruptedException {
      word.set(word.toString().substring(0, Math.min(2, word.toString().length())));
      count.set(2 * count.get());
      context.getCounter("seen by", context.getJobName()).increment(1);
      context.write(word, count);
    }
  }
}
