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
import org.apache.hadoop.util.ReflectionUtils;

/** Sets up, commits and aborts a job through its {@link OutputCommitter}. */
public final class CommitterLifecycle implements JobLifecycle {
  private interface Step {
    void run(OutputCommitter committer, JobContext job) throws Exception;
  }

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

  private static void run(TaskContext context, String name, Step step) throws Exception {
    context.observe(() -> "The " + name + " of " + context.job().id() + " failed");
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
    step.run(committer, new JobContextImpl(conf, id.getJobID()));
  }
}
