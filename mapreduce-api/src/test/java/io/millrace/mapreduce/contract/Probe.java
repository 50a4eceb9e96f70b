package io.millrace.mapreduce.contract;

import com.google.common.base.Throwables;
import io.millrace.mapreduce.testing.Engines;
import io.millrace.mapreduce.testing.JobSetup;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.MapContext;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.NLineInputFormat;

/** A map-only job with one task for each line given, whose mapper does what a test tells it. */
final class Probe extends Mapper<LongWritable, Text, Text, NullWritable> {
  private static final String KEY = "probe.action";
  private static final Map<String, Action> ACTIONS = new ConcurrentHashMap<>();

  /** Runs in the task. What it returns is the task's output. */
  interface Action {
    Object run(MapContext<LongWritable, Text, Text, NullWritable> task) throws Exception;
  }

  /** Tasks run in this JVM on both engines, so the action need not be shipped. */
  static JobSetup of(Engines engines, int tasks, Action action) throws IOException {
    String name = UUID.randomUUID().toString();
    ACTIONS.put(name, action);
    Path input = engines.write(name, "line\n".repeat(tasks));
    return job -> {
      job.getConfiguration().set(KEY, name);
      job.setInputFormatClass(NLineInputFormat.class);
      FileInputFormat.addInputPath(job, input);
      job.setMapperClass(Probe.class);
      job.setNumReduceTasks(0);
    };
  }

  static int task(TaskAttemptContext context) {
    return context.getTaskAttemptID().getTaskID().getId();
  }

  static int attempt(TaskAttemptContext context) {
    return context.getTaskAttemptID().getId();
  }

  /** Waits until the attempt is stopped. */
  static Object hang() throws InterruptedException {
    new CountDownLatch(1).await();
    throw new AssertionError("Nobody counts the latch down");
  }

  @Override
  protected void map(LongWritable offset, Text line, Context context)
      throws IOException, InterruptedException {
    Object result;
    try {
      result = ACTIONS.get(context.getConfiguration().get(KEY)).run(context);
    } catch (Exception e) {
      Throwables.throwIfUnchecked(e);
      throw new IOException(e);
    }
    context.write(new Text(String.valueOf(result)), NullWritable.get());
  }
}
