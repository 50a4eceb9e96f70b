package io.millrace.mapreduce.failures;

import io.millrace.mapreduce.testing.JobSetup;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.mapreduce.lib.partition.HashPartitioner;
import org.jspecify.annotations.Nullable;
import org.junit.rules.ExternalResource;

/** A job that counts equal lines, and a rule by which a test steps into any part of its code. */
@SuppressWarnings("SameNameButDifferent") // Mappers and reducers each have a Context.
final class Words extends ExternalResource {
  enum Place {
    MAP,
    MAP_CLEANUP,
    PARTITION,
    COMBINE,
    COMPARE,
    REDUCE,
    JOB_SETUP,
    TASK_COMMIT,
    JOB_COMMIT
  }

  enum Seen {
    LINES,
    GROUPS
  }

  interface Hook {
    /** The word is empty, or the attempt null, in places that have none. */
    void run(String word, @Nullable TaskAttemptContext attempt) throws InterruptedException;
  }

  private static final Map<Place, Hook> HOOKS = new ConcurrentHashMap<>();

  void at(Place place, Hook hook) {
    HOOKS.put(place, hook);
  }

  @Override
  protected void after() {
    HOOKS.clear();
  }

  static JobSetup in(Path input) {
    return job -> {
      FileInputFormat.addInputPath(job, input);
      job.setMapperClass(Mapping.class);
      job.setPartitionerClass(Partitioning.class);
      job.setReducerClass(Reducing.class);
      job.setOutputFormatClass(Output.class);
      job.setOutputKeyClass(Text.class);
      job.setOutputValueClass(IntWritable.class);
      job.setNumReduceTasks(2);
    };
  }

  /** Distinct lines of twenty bytes, their ends included. */
  static String numbered(int count) {
    StringBuilder text = new StringBuilder();
    for (long line = 0; line < count; line++) {
      text.append(1_000_000_000_000_000_000L + line).append('\n');
    }
    return text.toString();
  }

  private static void reach(Place place, Object word, @Nullable TaskAttemptContext attempt) {
    Hook hook = HOOKS.get(place);
    try {
      if (hook != null) {
        hook.run(word.toString(), attempt);
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  static class Mapping extends Mapper<LongWritable, Text, Text, IntWritable> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      context.getCounter(Seen.LINES).increment(1);
      reach(Place.MAP, line, context);
      context.write(line, new IntWritable(1));
    }

    @Override
    protected void cleanup(Context context) {
      reach(Place.MAP_CLEANUP, "", context);
    }
  }

  static final class Swallowing extends Mapping {
    @Override
    protected void map(LongWritable offset, Text line, Context context) {
      try {
        super.map(offset, line, context);
      } catch (IOException | InterruptedException | RuntimeException e) {
        context.getCounter("swallowed", e.getClass().getSimpleName()).increment(1);
      }
    }
  }

  static final class Partitioning extends HashPartitioner<Text, IntWritable> {
    @Override
    public int getPartition(Text word, IntWritable count, int partitions) {
      reach(Place.PARTITION, word, null);
      return super.getPartition(word, count, partitions);
    }
  }

  static final class Comparing extends Text.Comparator {
    @Override
    public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
      reach(Place.COMPARE, "", null);
      return super.compare(a, aStart, aLength, b, bStart, bLength);
    }
  }

  static class Combining extends Reducer<Text, IntWritable, Text, IntWritable> {
    void enter(Text word, TaskAttemptContext attempt) {
      reach(Place.COMBINE, word, attempt);
    }

    @Override
    protected void reduce(Text word, Iterable<IntWritable> counts, Context context)
        throws IOException, InterruptedException {
      enter(word, context);
      int sum = 0;
      for (IntWritable count : counts) {
        sum += count.get();
      }
      context.write(word, new IntWritable(sum));
    }
  }

  static final class Reducing extends Combining {
    @Override
    void enter(Text word, TaskAttemptContext attempt) {
      attempt.getCounter(Seen.GROUPS).increment(1);
      reach(Place.REDUCE, word, attempt);
    }
  }

  static final class Output extends TextOutputFormat<Text, IntWritable> {
    @Override
    public synchronized OutputCommitter getOutputCommitter(TaskAttemptContext attempt)
        throws IOException {
      return new Committing(getOutputPath(attempt), attempt);
    }
  }

  static final class Committing extends FileOutputCommitter {
    Committing(Path output, TaskAttemptContext attempt) throws IOException {
      super(output, attempt);
    }

    @Override
    public void setupJob(JobContext job) throws IOException {
      super.setupJob(job);
      reach(Place.JOB_SETUP, "", null);
    }

    @Override
    public void commitTask(TaskAttemptContext attempt) throws IOException {
      reach(Place.TASK_COMMIT, "", attempt);
      super.commitTask(attempt);
    }

    @Override
    public void commitJob(JobContext job) throws IOException {
      reach(Place.JOB_COMMIT, "", null);
      super.commitJob(job);
    }
  }
}
