package io.millrace.mapreduce.task;

import io.millrace.core.graph.Payload;
import io.millrace.core.task.FatalTaskException;
import io.millrace.core.task.TaskContext;
import java.io.IOException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.TaskAttemptContextImpl;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.jspecify.annotations.Nullable;

/** One attempt's side of the commit protocol, fenced against its task's earlier attempts. */
final class TaskCommit {
  private final HadoopAttempt attempt;
  private final TaskContext engine;
  private final OutputCommitter committer;
  private final JobConf conf;

  TaskCommit(HadoopAttempt attempt) {
    this.attempt = attempt;
    engine = attempt.engine;
    committer = attempt.committer;
    conf = attempt.conf;
  }

  /** Whether it is one of Hadoop's two file committers, and no subclass that may do more. */
  static boolean isStock(OutputCommitter committer) {
    return committer.getClass() == FileOutputCommitter.class
        || committer.getClass() == org.apache.hadoop.mapred.FileOutputCommitter.class;
  }

  /** Where a file committer puts the job's output; null for any other. */
  static @Nullable Path outputOf(OutputCommitter committer, JobConf conf) {
    if (committer instanceof FileOutputCommitter files) {
      return files.getOutputPath();
    }
    return committer instanceof org.apache.hadoop.mapred.FileOutputCommitter
        ? FileOutputFormat.getOutputPath(conf)
        : null;
  }

  void setUp() throws Exception {
    abortFormerCommitters();
    committer.setupTask(attempt.context);
  }

  /** Takes their files from the attempts that had permission, and may still be running. */
  private void abortFormerCommitters() throws Exception {
    for (int number : engine.formerCommitters()) {
      TaskAttemptID former = new TaskAttemptID(attempt.id.getTaskID(), number);
      if (publishesAtOnce()) {
        throw new FatalTaskException(
            former + " had begun to commit under algorithm 2, and may have published files");
      }
      JobConf own = new JobConf(conf);
      own.set(MRJobConfig.TASK_ATTEMPT_ID, former.toString());
      TaskAttemptContext context = new TaskAttemptContextImpl(own, former);
      CommitterLifecycle.committerOf(own, context, attempt.usesNewApi()).abortTask(context);
    }
  }

  /** Returns a {@link CommitReceipt}, or nothing if no files wait for the job's commit. */
  Payload commit() throws IOException, FatalTaskException {
    engine.pulse().beat();
    Path committed = committedPath();
    boolean replaceable = committed != null && isStock(committer);
    boolean contested = !engine.formerCommitters().isEmpty();
    if (committer.needsTaskCommit(attempt.context)) {
      engine.awaitCommitPermission(replaceable);
      commitTask();
      if (committed != null) {
        return CommitReceipt.of(attempt.id.getJobID().toString(), committed, contested, conf)
            .toPayload();
      }
    } else if (committed != null && contested) {
      // This attempt has no files, and an earlier one's must not stand in for them.
      engine.awaitCommitPermission(replaceable);
      committed.getFileSystem(conf).delete(committed, true);
    }
    return Payload.EMPTY;
  }

  void abort(Throwable failure) {
    try {
      // The interrupt that stopped the work must not also stop the cleaning up.
      var unused = Thread.interrupted();
      committer.abortTask(attempt.context);
      removeDirectoriesMadeAfterSuccess();
    } catch (IOException | RuntimeException e) {
      failure.addSuppressed(e);
    }
  }

  private void commitTask() throws IOException, FatalTaskException {
    try {
      committer.commitTask(attempt.context);
    } catch (IOException | RuntimeException | Error e) {
      if (publishesAtOnce()) {
        throw new FatalTaskException(
            "A task commit under algorithm 2 failed, and may have published some of its files", e);
      }
      throw e;
    }
  }

  /** An attempt that outlived its job makes the temporary directory again by writing into it. */
  private void removeDirectoriesMadeAfterSuccess() throws IOException {
    Path output = outputOf(committer, conf);
    if (output == null) {
      return;
    }
    FileSystem files = output.getFileSystem(conf);
    if (files.exists(new Path(output, FileOutputCommitter.SUCCEEDED_FILE_NAME))) {
      Path directory = FileOutputCommitter.getTaskAttemptPath(attempt.context, output).getParent();
      for (; directory.depth() > output.depth(); directory = directory.getParent()) {
        files.delete(directory, false);
      }
    }
  }

  /** Where the task's files wait for the job's commit, if they do. */
  private @Nullable Path committedPath() {
    Path output = outputOf(committer, conf);
    if (output == null || publishesAtOnce()) {
      return null;
    }
    return committer instanceof FileOutputCommitter files
        ? files.getCommittedTaskPath(attempt.context)
        : FileOutputCommitter.getCommittedTaskPath(attempt.context, output);
  }

  private boolean publishesAtOnce() {
    return outputOf(committer, conf) != null
        && conf.getInt(FileOutputCommitter.FILEOUTPUTCOMMITTER_ALGORITHM_VERSION, 2) == 2;
  }
}
