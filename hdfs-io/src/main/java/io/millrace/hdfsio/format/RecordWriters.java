package io.millrace.hdfsio.format;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/**
 * Opens a task's output with a twin of its format's writer if there is one, or else with the
 * format. Several threads may write to a twin.
 */
public final class RecordWriters {
  private RecordWriters() {}

  /** A writer for the {@code mapreduce} API. */
  public static <K, V> RecordWriter<K, V> open(
      OutputFormat<K, V> format, TaskAttemptContext context)
      throws IOException, InterruptedException {
    Configuration conf = context.getConfiguration();
    BufferedRecordWriter<K, V> twin = null;
    if (format.getClass() == TextOutputFormat.class && LineWriter.serves(conf)) {
      CompressionCodec codec = LineWriter.codec(conf);
      Path file = ((FileOutputFormat<K, V>) format).getDefaultWorkFile(context, extension(codec));
      twin = LineWriter.open(file.getFileSystem(conf).create(file, false), codec, conf);
    } else if (format.getClass() == SequenceFileOutputFormat.class && SequenceWriter.serves(conf)) {
      Path file = ((FileOutputFormat<K, V>) format).getDefaultWorkFile(context, "");
      twin =
          SequenceWriter.open(
              file, context.getOutputKeyClass(), context.getOutputValueClass(), conf, context);
    }
    return twin != null ? twin : format.getRecordWriter(context);
  }

  /** A writer for the {@code mapred} API. */
  public static <K, V> org.apache.hadoop.mapred.RecordWriter<K, V> open(
      org.apache.hadoop.mapred.OutputFormat<K, V> format,
      JobConf job,
      String name,
      Progressable progress)
      throws IOException {
    BufferedRecordWriter<K, V> twin = null;
    if (format.getClass() == org.apache.hadoop.mapred.TextOutputFormat.class
        && LineWriter.serves(job)) {
      CompressionCodec codec = LineWriter.codec(job);
      Path file =
          org.apache.hadoop.mapred.FileOutputFormat.getTaskOutputPath(job, name + extension(codec));
      twin = LineWriter.open(file.getFileSystem(job).create(file, progress), codec, job);
    } else if (format.getClass() == org.apache.hadoop.mapred.SequenceFileOutputFormat.class
        && SequenceWriter.serves(job)) {
      Path file = org.apache.hadoop.mapred.FileOutputFormat.getTaskOutputPath(job, name);
      twin =
          SequenceWriter.open(
              file, job.getOutputKeyClass(), job.getOutputValueClass(), job, progress);
    }
    return twin != null ? twin : format.getRecordWriter(FileSystem.get(job), job, name, progress);
  }

  private static String extension(@Nullable CompressionCodec codec) {
    return codec == null ? "" : codec.getDefaultExtension();
  }
}
