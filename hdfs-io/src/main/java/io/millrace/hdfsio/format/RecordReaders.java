package io.millrace.hdfsio.format;

import io.millrace.core.settings.Settings;
import io.millrace.core.task.IdleCores;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.jspecify.annotations.Nullable;

/** Opens a split with a twin of its format's reader if there is one, or else with the format. */
public final class RecordReaders {
  private RecordReaders() {}

  /** A reader for the {@code mapreduce} API, which the caller must initialize. */
  public static <K, V> RecordReader<K, V> create(
      InputFormat<K, V> format, InputSplit split, TaskAttemptContext context, IdleCores cores)
      throws IOException, InterruptedException {
    RecordReader<K, V> stock = format.createRecordReader(split, context);
    Twin twin = Twin.of(format.getClass());
    if (twin == null
        || !(split instanceof FileSplit)
        || !Settings.FAST_PATHS.get(context.getConfiguration())) {
      return stock;
    }
    return new MapreduceReader<>(twin, stock, cores);
  }

  /** A reader for the {@code mapred} API. */
  public static <K, V> org.apache.hadoop.mapred.RecordReader<K, V> open(
      org.apache.hadoop.mapred.InputFormat<K, V> format,
      org.apache.hadoop.mapred.InputSplit split,
      JobConf job,
      Reporter reporter,
      IdleCores cores)
      throws IOException {
    Twin twin = Twin.of(format.getClass());
    if (twin != null
        && split instanceof org.apache.hadoop.mapred.FileSplit file
        && Settings.FAST_PATHS.get(job)) {
      reporter.setStatus(split.toString());
      SplitReader<K, V> reader =
          twin.open(
              new FileSplit(file.getPath(), file.getStart(), file.getLength(), null), job, cores);
      if (reader != null) {
        return new MapredReader<>(reader);
      }
    }
    return format.getRecordReader(split, job, reporter);
  }

  /** The formats that have a twin. */
  enum Twin {
    LINES,
    KEYED_LINES,
    SEQUENCE_FILE;

    static @Nullable Twin of(Class<?> format) {
      if (format == TextInputFormat.class
          || format == org.apache.hadoop.mapred.TextInputFormat.class) {
        return LINES;
      }
      if (format == SequenceFileInputFormat.class
          || format == org.apache.hadoop.mapred.SequenceFileInputFormat.class) {
        return SEQUENCE_FILE;
      }
      if (format == KeyValueTextInputFormat.class
          || format == org.apache.hadoop.mapred.KeyValueTextInputFormat.class) {
        return KEYED_LINES;
      }
      return null;
    }

    /** Null if this file, or something in the configuration, needs Hadoop's own reader. */
    @SuppressWarnings("unchecked") // The format's class fixes the types.
    <K, V> @Nullable SplitReader<K, V> open(FileSplit split, Configuration conf, IdleCores cores)
        throws IOException {
      return (SplitReader<K, V>)
          switch (this) {
            case LINES ->
                conf.get("textinputformat.record.delimiter") == null
                    ? LineReader.open(split, conf, cores)
                    : null;
            case KEYED_LINES -> KeyedLineReader.open(split, conf, cores);
            case SEQUENCE_FILE -> SequenceReader.open(split, conf);
          };
    }
  }
}
