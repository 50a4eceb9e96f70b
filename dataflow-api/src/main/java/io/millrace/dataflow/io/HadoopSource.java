package io.millrace.dataflow.io;

import io.millrace.dataflow.Pair;
import io.millrace.dataflow.internal.hadoop.FormatReading;
import io.millrace.dataflow.internal.hadoop.JobSettings;
import io.millrace.dataflow.internal.io.Reading;
import io.millrace.dataflow.internal.io.SourcePlanning;
import io.millrace.dataflow.internal.io.Split;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** The records of an {@code InputFormat}, made by {@link HadoopFormats}. */
public final class HadoopSource<K, V> implements Source<Pair<K, V>> {
  private static final long serialVersionUID = 1;

  private final FormatReading format;
  private final JobSettings settings;

  HadoopSource(FormatReading format, JobSettings settings) {
    this.format = format;
    this.settings = settings;
  }

  /** Adds the settings that this configuration has now to the job's, for this source alone. */
  public HadoopSource<K, V> with(Configuration conf) {
    return new HadoopSource<>(format, settings.with(conf));
  }

  public HadoopSource<K, V> with(String key, String value) {
    return new HadoopSource<>(format, settings.with(key, value));
  }

  @Override
  public String describe() {
    return format.describe();
  }

  @Override
  public List<Split> split(SourcePlanning planning) throws IOException {
    return format.split(planning.configuration(), settings);
  }

  @Override
  public void read(Split split, Reading<Pair<K, V>> reading) throws Exception {
    format.read(split, settings, reading);
  }
}
