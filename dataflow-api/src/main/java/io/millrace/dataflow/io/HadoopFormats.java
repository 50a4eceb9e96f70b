package io.millrace.dataflow.io;

import io.millrace.dataflow.internal.hadoop.FormatReading;
import io.millrace.dataflow.internal.hadoop.JobSettings;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.InputFormat;

/**
 * Hadoop's input and output formats as sources and sinks of pairs. The Writables that are read are
 * copies, which a function may keep. A format that reads no files needs no paths, only settings.
 */
public final class HadoopFormats {
  private HadoopFormats() {}

  /** For a format of the {@code mapreduce} API that fixes its key and value types. */
  public static <K, V> HadoopSource<K, V> read(
      Class<? extends InputFormat<K, V>> format, String... paths) {
    return source(format, Object.class, Object.class, paths);
  }

  /** For any format of either API. A record of other classes than these fails the job. */
  public static <K, V> HadoopSource<K, V> read(
      Class<?> format, Class<K> keyClass, Class<V> valueClass, String... paths) {
    return source(format, keyClass, valueClass, paths);
  }

  /** For a format of either API that writes files. */
  public static <K, V> HadoopSink<K, V> write(
      Class<?> format, Class<K> keyClass, Class<V> valueClass, String directory) {
    return new HadoopSink<>(format, keyClass, valueClass, directory, JobSettings.NONE);
  }

  /** For a format of either API whose target is in this configuration. */
  public static <K, V> HadoopSink<K, V> write(
      Class<?> format, Class<K> keyClass, Class<V> valueClass, Configuration conf) {
    return new HadoopSink<>(format, keyClass, valueClass, null, JobSettings.NONE.with(conf));
  }

  private static <K, V> HadoopSource<K, V> source(
      Class<?> format, Class<?> keyClass, Class<?> valueClass, String... paths) {
    return new HadoopSource<>(
        new FormatReading(format, keyClass, valueClass, List.of(paths)), JobSettings.NONE);
  }
}
