package io.millrace.dataflow.internal.hadoop;

import io.millrace.core.settings.HadoopDefaults;
import io.millrace.dataflow.DataflowException;
import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;

/** What one format or operator sets on top of the job's configuration. Immutable. */
public final class JobSettings implements Serializable {
  private static final long serialVersionUID = 1;
  public static final JobSettings NONE = new JobSettings(Map.of());

  private final Map<String, String> values;

  private JobSettings(Map<String, String> values) {
    this.values = values;
  }

  /** With all that this configuration holds now, other than Hadoop's defaults. */
  public JobSettings with(Configuration conf) {
    Map<String, String> more = new HashMap<>(values);
    for (Map.Entry<String, String> setting : conf) {
      if (!HadoopDefaults.applyTo(conf, setting.getKey())) {
        more.put(setting.getKey(), setting.getValue());
      }
    }
    return new JobSettings(more);
  }

  public JobSettings with(String key, String value) {
    Map<String, String> more = new HashMap<>(values);
    more.put(key, value);
    return new JobSettings(more);
  }

  /** What has been set in {@code after}, which started as a copy of {@code before}. */
  static JobSettings between(Configuration before, Configuration after) {
    Map<String, String> changed = new HashMap<>();
    for (Map.Entry<String, String> setting : after) {
      if (!setting.getValue().equals(before.getRaw(setting.getKey()))) {
        changed.put(setting.getKey(), setting.getValue());
      }
    }
    return new JobSettings(changed);
  }

  void applyTo(Configuration conf) {
    values.forEach(conf::set);
  }

  JobConf over(Configuration job) {
    JobConf conf = new JobConf(job);
    applyTo(conf);
    return conf;
  }

  /** Whether a class is written to the {@code mapreduce} API, rather than to {@code mapred}. */
  static boolean usesNewApi(Class<?> type, Class<?> newBase, Class<?> oldBase) {
    if (!newBase.isAssignableFrom(type) && !oldBase.isAssignableFrom(type)) {
      throw new DataflowException(type.getName() + " is no " + newBase.getSimpleName());
    } else if (Modifier.isAbstract(type.getModifiers())) {
      throw new DataflowException(type.getName() + " is abstract");
    }
    return newBase.isAssignableFrom(type);
  }

  static void chooseApi(JobConf conf, boolean newApi) {
    conf.setUseNewMapper(newApi);
    conf.setUseNewReducer(newApi);
  }

  /** Nothing would commit the files of a mapper, a reducer or a reader, so they get no folder. */
  static void forbidOutput(JobConf conf) {
    conf.unset(FileOutputFormat.OUTDIR);
    conf.unset("mapred.output.committer.class");
    conf.set(MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR, NoOutput.class.getName());
  }

  static DataflowException sideOutputRefusal() {
    return new DataflowException(
        "A mapper or reducer cannot write files through MultipleOutputs in a dataflow."
            + " Emit the records, and write the dataset");
  }

  static final class NoOutput extends NullOutputFormat<Object, Object> {
    @Override
    public RecordWriter<Object, Object> getRecordWriter(TaskAttemptContext context) {
      throw sideOutputRefusal();
    }
  }
}
