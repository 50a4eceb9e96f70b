package io.millrace.mapreduce.task;

import io.millrace.core.task.JobLifecycle;
import io.millrace.core.task.TaskContext;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.JobContextImpl;
import org.apache.hadoop.mapred.TaskAttemptContextImpl;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Sets up, commits and aborts a job through its {@link OutputCommitter}. */
public final class CommitterLifecycle implements JobLifecycle {
  private interface Step {
    void run(OutputCommitter committer, JobContext job) throws Exception;
  }

  private record Prepared(OutputCommitter committer, JobContext job) {}

  private @Nullable Prepared prepared;

  @Override
  public void setUp(TaskContext context) throws Exception {
    run(context, "setup", OutputCommitter::setupJob);
  }

  @Override
  public void commit(TaskContext context) throws Exception {
    run(context, "commit", OutputCommitter::commitJob);
  }

  @Override
  public void abort(TaskContext context, boolean killed) throws Exception {
    JobStatus.State state = killed ? JobStatus.State.KILLED : JobStatus.State.FAILED;
    run(context, "abort", (committer, job) -> committer.abortJob(job, state));
  }

  /**
   * YARN's application master uses one committer for all steps. Hadoop's own needs no such care.
   */
  @Override
  public boolean keepsState() {
    return prepared != null
        && prepared.committer.getClass() != FileOutputCommitter.class
        && prepared.committer.getClass() != org.apache.hadoop.mapred.FileOutputCommitter.class;
  }

  private void run(TaskContext context, String name, Step step) throws Exception {
    context.observe(() -> "The " + name + " of " + context.job().id() + " failed");
    if (prepared == null) {
      prepared = prepare(context);
    }
    step.run(prepared.committer, prepared.job);
  }

  private static Prepared prepare(TaskContext context) throws Exception {
    JobConf conf = AttemptConfiguration.forJob(context);
    TaskAttemptID id = HadoopIds.toHadoop(context.attempt());
    boolean newApi =
        conf.getNumReduceTasks() > 0 ? conf.getUseNewReducer() : conf.getUseNewMapper();
    OutputCommitter committer;
    if (newApi) {
      var task = new TaskAttemptContextImpl(conf, id);
      committer =
          ReflectionUtils.newInstance(task.getOutputFormatClass(), conf).getOutputCommitter(task);
    } else {
      committer = conf.getOutputCommitter();
    }
    return new Prepared(committer, new JobContextImpl(conf, id.getJobID()));
  }
}
