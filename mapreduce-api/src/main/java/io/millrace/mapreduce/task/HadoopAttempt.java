package io.millrace.mapreduce.task;

import io.millrace.core.task.TaskContext;
import io.millrace.hdfsio.serial.Serializations;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.TaskAttemptContextImpl;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.util.Progressable;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** What maps and reduces have in common: a configuration, a reporter and the commit protocol. */
final class HadoopAttempt {
  /** The part that differs. */
  interface Work {
    void run(HadoopAttempt attempt) throws Exception;
  }

  final TaskContext engine;
  final TaskAttemptID id;
  final JobConf conf;
  final AttemptReporter reporter;
  final TaskAttemptContext context;
  final OutputCommitter committer;

  /** Null under the old API. The instance that made the committer must also make the writer. */
  final @Nullable OutputFormat<Object, Object> outputFormat;

  private final ResourceCounters resources = new ResourceCounters();
  private @Nullable Serializations serializations;

  /** The attempt that is all of a task's work, and so answers for its progress. */
  static HadoopAttempt of(TaskContext engine) throws Exception {
    TaskAttemptID id = HadoopIds.toHadoop(engine.attempt());
    JobConf conf = AttemptConfiguration.forTask(engine, id);
    AttemptReporter reporter = new AttemptReporter(id, engine.pulse(), conf);
    engine.observe(reporter);
    return new HadoopAttempt(engine, id, conf, reporter);
  }

  @SuppressWarnings("unchecked") // Hadoop's types are erased; classes are checked record by record.
  HadoopAttempt(TaskContext engine, TaskAttemptID id, JobConf conf, AttemptReporter reporter)
      throws Exception {
    this.engine = engine;
    this.id = id;
    this.conf = conf;
    this.reporter = reporter;
    context = new ReportingContext(conf, id, reporter);
    boolean isMap = id.getTaskType() == TaskType.MAP;
    if (isMap ? conf.getUseNewMapper() : conf.getUseNewReducer()) {
      outputFormat = (OutputFormat<Object, Object>) make(context.getOutputFormatClass());
      committer = outputFormat.getOutputCommitter(context);
    } else {
      outputFormat = null;
      committer = conf.getOutputCommitter();
    }
    Path output = FileOutputFormat.getOutputPath(conf);
    if (output != null) {
      FileOutputFormat.setWorkOutputPath(
          conf,
          committer instanceof org.apache.hadoop.mapred.FileOutputCommitter old
              ? old.getTaskAttemptPath((ReportingContext) context)
              : output);
    }
  }

  Fusion fusion() {
    return engine instanceof Fusion fused ? fused : Fusion.NONE;
  }

  boolean usesNewApi() {
    return outputFormat != null;
  }

  <T> T make(Class<T> type) {
    return ReflectionUtils.newInstance(type, conf);
  }

  Serializations serializations() {
    if (serializations == null) {
      serializations = new Serializations(conf);
    }
    return serializations;
  }

  /** Does the work between the committer's setup and its commit or abort. */
  void run(Work work) throws Exception {
    TaskCommit commit = new TaskCommit(this);
    try {
      commit.setUp();
      work.run(this);
      engine.setResult(commit.commit());
    } catch (Throwable failure) {
      commit.abort(failure);
      throw failure;
    }
    resources.addTo(reporter.hadoopCounters(), engine.memory());
  }

  /** A context for both APIs. Hadoop's own constructor that takes a reporter is not public. */
  private static final class ReportingContext extends TaskAttemptContextImpl {
    private final AttemptReporter reporter;

    ReportingContext(JobConf conf, TaskAttemptID id, AttemptReporter reporter) {
      super(conf, id);
      this.reporter = reporter;
    }

    @Override
    public Progressable getProgressible() {
      return reporter;
    }

    @Override
    public float getProgress() {
      return reporter.getProgress();
    }

    @Override
    public Counter getCounter(Enum<?> name) {
      return reporter.getCounter(name);
    }

    @Override
    public Counter getCounter(String group, String name) {
      return reporter.getCounter(group, name);
    }

    @Override
    public void progress() {
      reporter.progress();
    }

    @Override
    public void setStatus(String status) {
      setStatusString(status);
      reporter.setStatus(status);
    }
  }
}
