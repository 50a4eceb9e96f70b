package io.millrace.cli.faults;

import com.google.common.collect.AbstractIterator;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.jspecify.annotations.Nullable;

/** The {@link Script} as a MapReduce job. Each reducer also commits an empty second file. */
@SuppressWarnings("SameNameButDifferent") // Mappers and reducers each have a Context.
final class ScriptedJob {
  private ScriptedJob() {}

  static List<Long> run(Configuration conf, String input, String output) throws Exception {
    try (Job job = Job.getInstance(conf)) {
      job.setMapperClass(Producer.class);
      job.setPartitionerClass(FirstField.class);
      job.setReducerClass(Consumer.class);
      job.setNumReduceTasks(Script.CONSUMERS);
      job.setOutputKeyClass(Text.class);
      job.setOutputValueClass(NullWritable.class);
      job.setOutputFormatClass(Announcing.class);
      FileInputFormat.addInputPath(job, new Path(input));
      FileOutputFormat.setOutputPath(job, new Path(output));
      if (!job.waitForCompletion(false)) {
        throw new IOException(job.getStatus().getFailureInfo());
      }
      Counters counters = job.getCounters();
      return List.of(
          counters.findCounter(TaskType.MAP).getValue(),
          counters.findCounter(TaskType.REDUCE).getValue(),
          counters.findCounter(TaskCounter.MAP_INPUT_RECORDS).getValue(),
          counters.findCounter(TaskCounter.MAP_OUTPUT_RECORDS).getValue(),
          counters.findCounter(TaskCounter.REDUCE_INPUT_RECORDS).getValue(),
          counters.findCounter(TaskCounter.REDUCE_OUTPUT_RECORDS).getValue());
    }
  }

  static final class Producer extends Mapper<LongWritable, Text, Text, NullWritable> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      Script.of(context.getConfiguration()).produce(texts(context), counting(context));
    }
  }

  static final class FirstField extends Partitioner<Text, NullWritable> {
    @Override
    public int getPartition(Text row, NullWritable nothing, int partitions) {
      return Script.field(row.toString(), 0);
    }
  }

  static final class Consumer extends Reducer<Text, NullWritable, Text, NullWritable> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      Script.of(context.getConfiguration()).consume(texts(context), counting(context));
      Path side =
          new Path(
              FileOutputFormat.getWorkOutputPath(context), "side-" + context.getTaskAttemptID());
      side.getFileSystem(context.getConfiguration()).create(side).close();
    }
  }

  /** The only user code that a reducer runs before it fetches. */
  static final class Announcing extends TextOutputFormat<Text, NullWritable> {
    @Override
    public synchronized OutputCommitter getOutputCommitter(TaskAttemptContext task)
        throws IOException {
      if (task.getTaskAttemptID().getTaskType() == TaskType.REDUCE) {
        Gate.of(task.getConfiguration()).pass("reading");
      }
      return super.getOutputCommitter(task);
    }
  }

  /** A map's lines, or a reducer's keys. */
  private static Iterable<String> texts(TaskInputOutputContext<?, ?, ?, ?> task) {
    return () ->
        new AbstractIterator<>() {
          @Override
          protected @Nullable String computeNext() {
            try {
              if (!task.nextKeyValue()) {
                return endOfData();
              }
              return (task.getCurrentValue() instanceof Text line ? line : task.getCurrentKey())
                  .toString();
            } catch (IOException | InterruptedException e) {
              throw new IllegalStateException(e);
            }
          }
        };
  }

  private static Script.Out counting(TaskInputOutputContext<?, ?, Text, NullWritable> task) {
    return record -> {
      task.getCounter(task.getTaskAttemptID().getTaskType()).increment(1);
      task.write(new Text(record), NullWritable.get());
    };
  }
}
