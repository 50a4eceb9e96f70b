package io.millrace.dataflow.internal.hadoop;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.tracker.AttemptId;
import io.millrace.dataflow.Pair;
import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.io.Reading;
import io.millrace.dataflow.internal.io.Split;
import io.millrace.dataflow.internal.step.Outlet;
import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.hdfsio.serial.Serializations;
import io.millrace.mapreduce.task.GuestAttempt;
import io.millrace.mapreduce.task.HadoopIds;
import io.millrace.mapreduce.task.InputVersions;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.JobContextImpl;
import org.apache.hadoop.mapred.JobID;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Splits and reads the input of an {@code InputFormat}. */
public final class FormatReading implements Serializable {
  private static final long serialVersionUID = 1;

  private final Class<?> format;
  private final boolean newApi;
  private final PairClasses declared;
  private final List<String> paths;

  /** One of the format's splits, and what the format put in the configuration as it made them. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record FormatSplit(byte[] serialized, long bytes, List<String> hosts, JobSettings found)
      implements Split {}

  public FormatReading(
      Class<?> format, Class<?> keyClass, Class<?> valueClass, List<String> paths) {
    declared = new PairClasses(keyClass, valueClass);
    this.format = format;
    this.paths = paths;
    newApi =
        JobSettings.usesNewApi(
            format, InputFormat.class, org.apache.hadoop.mapred.InputFormat.class);
  }

  public String describe() {
    return (format.getSimpleName() + " " + String.join(", ", paths)).strip();
  }

  private void configure(JobConf conf) {
    JobSettings.chooseApi(conf, newApi);
    JobSettings.forbidOutput(conf);
    conf.set(
        newApi ? MRJobConfig.INPUT_FORMAT_CLASS_ATTR : "mapred.input.format.class",
        format.getName());
    // Without these, the records pass through an identity mapper.
    conf.unset(MRJobConfig.MAP_CLASS_ATTR);
    conf.unset("mapred.mapper.class");
    conf.unset("mapred.map.runner.class");
  }

  public List<Split> split(Configuration job, JobSettings settings) throws IOException {
    JobConf before = settings.over(job);
    configure(before);
    JobConf conf = new JobConf(before);
    if (!paths.isEmpty()) {
      FileInputFormat.setInputPaths(conf, paths.stream().map(Path::new).toArray(Path[]::new));
    }
    try {
      List<?> made =
          newApi
              ? ((InputFormat<?, ?>) ReflectionUtils.newInstance(format, conf))
                  .getSplits(new JobContextImpl(conf, new JobID()))
              : List.of(conf.getInputFormat().getSplits(conf, conf.getNumMapTasks()));
      JobSettings found = JobSettings.between(before, conf);
      Serializations serializations = new Serializations(conf);
      InputVersions versions = new InputVersions(conf);
      List<Split> splits = new ArrayList<>();
      for (Object split : made) {
        splits.add(pack(split, serializations, versions, found));
      }
      return splits;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while splitting " + describe());
    }
  }

  private Split pack(
      Object split, Serializations serializations, InputVersions versions, JobSettings found)
      throws IOException, InterruptedException {
    ByteSink out = new ByteSink(256);
    Text.writeString(out, split.getClass().getName());
    serializations.<Object>encoder(Erased.cast(split.getClass())).encode(split, out);
    long length;
    String[] hosts;
    if (newApi) {
      length = ((InputSplit) split).getLength();
      hosts = ((InputSplit) split).getLocations();
    } else {
      length = ((org.apache.hadoop.mapred.InputSplit) split).getLength();
      hosts = ((org.apache.hadoop.mapred.InputSplit) split).getLocations();
    }
    return new FormatSplit(
        versions.stamp(Arrays.copyOf(out.array(), out.length())),
        Math.max(0, length),
        hosts == null || Arrays.equals(hosts, new String[] {"localhost"})
            ? List.of()
            : List.of(hosts),
        found);
  }

  /** Emits a copy of each record. */
  public <K, V> void read(Split split, JobSettings settings, Reading<Pair<K, V>> reading)
      throws Exception {
    FormatSplit own = (FormatSplit) split;
    AttemptId real = reading.task().attempt();
    GuestAttempt attempt =
        new GuestAttempt(
            reading.task(),
            HadoopIds.guest(real, HadoopIds.MAP_STAGE, real.task()),
            conf -> {
              settings.applyTo(conf);
              configure(conf);
              own.found().applyTo(conf);
            });
    Outlet<Pair<?, ?>> outlet =
        new Outlet<>(
            new Receiver() {
              @Override
              public void accept(@Nullable Object key, @Nullable Object row) throws Exception {
                reading.emit(Erased.cast(row));
              }
            });
    Copier copier = new Copier(attempt.conf(), attempt.conf());
    try {
      attempt.mapSplit(
          new DataInputStream(new ByteArrayInputStream(own.serialized())),
          (key, value) -> outlet.emit(declared.pair(copier.copy(key), copier.copy(value), format)),
          reading::locate);
    } finally {
      outlet.check();
    }
  }
}
