package io.millrace.dataflow.io;

import io.millrace.dataflow.Pair;
import io.millrace.dataflow.internal.hadoop.FormatWriting;
import io.millrace.dataflow.internal.hadoop.JobSettings;
import io.millrace.dataflow.internal.io.Writing;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.jspecify.annotations.Nullable;

/** An {@code OutputFormat} with its committer, made by {@link HadoopFormats}. */
public final class HadoopSink<K, V> implements Sink<Pair<K, V>> {
  private final Class<?> format;
  private final Class<K> keyClass;
  private final Class<V> valueClass;
  private final @Nullable String directory;
  private final JobSettings settings;

  HadoopSink(
      Class<?> format,
      Class<K> keyClass,
      Class<V> valueClass,
      @Nullable String directory,
      JobSettings settings) {
    FormatWriting.isNewApi(format);
    this.format = format;
    this.keyClass = keyClass;
    this.valueClass = valueClass;
    this.directory = directory;
    this.settings = settings;
  }

  /** Adds the settings that this configuration has now to the job's, for this sink alone. */
  public HadoopSink<K, V> with(Configuration conf) {
    return new HadoopSink<>(format, keyClass, valueClass, directory, settings.with(conf));
  }

  public HadoopSink<K, V> with(String key, String value) {
    return new HadoopSink<>(format, keyClass, valueClass, directory, settings.with(key, value));
  }

  @Override
  public String describe() {
    return format.getSimpleName() + (directory == null ? "" : " " + directory);
  }

  @Override
  public Writing<Pair<K, V>> plan(Configuration conf, String id) throws IOException {
    JobSettings all =
        (directory == null ? settings : settings.with(FileOutputFormat.OUTDIR, directory))
            .with(MRJobConfig.OUTPUT_KEY_CLASS, keyClass.getName())
            .with(MRJobConfig.OUTPUT_VALUE_CLASS, valueClass.getName());
    return new FormatWriting<>(format, all, conf, id);
  }
}
