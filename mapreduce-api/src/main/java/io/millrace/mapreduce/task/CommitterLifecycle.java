package io.millrace.mapreduce.task;

import io.millrace.core.task.JobLifecycle;
import io.millrace.core.task.TaskContext;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.JobContextImpl;
import org.apache.hadoop.mapred.TaskAttemptContextImpl;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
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
    run(
        context,
        "commit",
        (committer, job) -> {
          CommitReceipt.checkAll(context.taskPayload(), job);
          committer.commitJob(job);
        });
  }

  /** Hadoop's file committer removes its temporary directory, and last of all writes its marker. */
  @Override
  public boolean hasCommitted(TaskContext context) throws Exception {
    Prepared own = prepare(context);
    JobConf conf = (JobConf) own.job.getConfiguration();
    Path output = TaskCommit.outputOf(own.committer, conf);
    if (output == null || !TaskCommit.isStock(own.committer)) {
      return false;
    }
    FileSystem files = output.getFileSystem(conf);
    return files.exists(new Path(output, FileOutputCommitter.SUCCEEDED_FILE_NAME))
        && !files.exists(new Path(output, FileOutputCommitter.PENDING_DIR_NAME));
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
    return prepared != null && !TaskCommit.isStock(prepared.committer);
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
    OutputCommitter committer = committerOf(conf, new TaskAttemptContextImpl(conf, id), newApi);
    return new Prepared(committer, new JobContextImpl(conf, id.getJobID()));
  }

  static OutputCommitter committerOf(JobConf conf, TaskAttemptContext task, boolean newApi)
      throws Exception {
    return newApi
        ? ReflectionUtils.newInstance(task.getOutputFormatClass(), conf).getOutputCommitter(task)
        : conf.getOutputCommitter();
  }
}
