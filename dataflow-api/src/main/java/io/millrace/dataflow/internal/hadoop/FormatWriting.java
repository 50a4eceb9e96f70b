package io.millrace.dataflow.internal.hadoop;

import io.millrace.core.graph.Payload;
import io.millrace.core.settings.HadoopDefaults;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.Pair;
import io.millrace.dataflow.internal.io.TaskScope;
import io.millrace.dataflow.internal.io.Writing;
import io.millrace.mapreduce.task.CommitReceipt;
import io.millrace.mapreduce.task.GuestAttempt;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.JobContextImpl;
import org.apache.hadoop.mapred.JobID;
import org.apache.hadoop.mapred.TaskAttemptContextImpl;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapred.TaskID;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One write through an {@code OutputFormat}, which its committer sees as a job of reducers. */
public final class FormatWriting<K, V> implements Writing<Pair<K, V>> {
  private static final long serialVersionUID = 1;

  private final Class<?> format;
  private final boolean newApi;
  private final String jobName;
  private final JobSettings settings;
  private final @Nullable String directory;

  /** Whether there is something to abort. Before the setup, the directory may be another job's. */
  private boolean isOpen;

  /** As on YARN, one committer takes all of the job's steps. */
  private transient @Nullable Steps steps;

  private record Steps(OutputCommitter committer, JobContext job) {}

  /** Lets the format check its output. */
  public FormatWriting(Class<?> format, JobSettings chosen, Configuration job, String id)
      throws IOException {
    this.format = format;
    newApi = isNewApi(format);
    long hash =
        UUID.nameUUIDFromBytes(id.getBytes(StandardCharsets.UTF_8)).getMostSignificantBits();
    jobName = Long.toUnsignedString(hash);
    JobConf conf = chosen.over(job);
    JobSettings.chooseApi(conf, newApi);
    conf.set(
        newApi ? MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR : "mapred.output.format.class",
        format.getName());
    // Hadoop's default publishes each task's files before the job has succeeded.
    HadoopDefaults.replace(conf, FileOutputCommitter.FILEOUTPUTCOMMITTER_ALGORITHM_VERSION, "1");
    conf.set(MRJobConfig.ID, jobId().toString());
    conf.setInt(MRJobConfig.APPLICATION_ATTEMPT_ID, 1);
    Path output = FileOutputFormat.getOutputPath(conf);
    if (output != null) {
      output = output.getFileSystem(conf).makeQualified(output);
      FileOutputFormat.setOutputPath(conf, output);
    }
    directory = output == null ? null : output.toString();
    try {
      if (newApi) {
        newFormat(conf).checkOutputSpecs(new JobContextImpl(conf, jobId()));
      } else {
        conf.getOutputFormat().checkOutputSpecs(FileSystem.get(conf), conf);
      }
    } catch (InterruptedException e) {
      throw interruption();
    }
    settings = JobSettings.between(job, conf);
  }

  /** Throws a {@code DataflowException} if the class is no output format. */
  public static boolean isNewApi(Class<?> format) {
    return JobSettings.usesNewApi(
        format, OutputFormat.class, org.apache.hadoop.mapred.OutputFormat.class);
  }

  private OutputFormat<?, ?> newFormat(JobConf conf) {
    return (OutputFormat<?, ?>) ReflectionUtils.newInstance(format, conf);
  }

  private JobID jobId() {
    return new JobID(jobName, 1);
  }

  private TaskAttemptID attemptId(TaskType type, int task, int attempt) {
    return new TaskAttemptID(new TaskID(jobId(), type, task), attempt);
  }

  private Steps steps(Configuration job) throws IOException {
    if (steps == null) {
      JobConf conf = settings.over(job);
      try {
        OutputCommitter committer =
            newApi
                ? newFormat(conf)
                    .getOutputCommitter(
                        new TaskAttemptContextImpl(conf, attemptId(TaskType.MAP, 0, 0)))
                : conf.getOutputCommitter();
        steps = new Steps(committer, new JobContextImpl(conf, jobId()));
      } catch (InterruptedException e) {
        throw interruption();
      }
    }
    return steps;
  }

  @Override
  public List<String> directories() {
    return directory == null ? List.of() : List.of(directory);
  }

  @Override
  public void setUp(Configuration conf) throws IOException {
    Steps own = steps(conf);
    isOpen = true;
    own.committer().setupJob(own.job());
  }

  @Override
  public Writer<Pair<K, V>> open(TaskScope scope, int part) throws Exception {
    TaskAttemptID id = attemptId(TaskType.REDUCE, part, scope.task().attempt().number());
    GuestAttempt.Output output = new GuestAttempt(scope.task(), id, settings::applyTo).openOutput();
    return new Writer<>() {
      @Override
      public void write(Pair<K, V> row) throws Exception {
        if (row == null) {
          throw new DataflowException(format.getSimpleName() + " needs pairs, but got a null");
        }
        output.write(row.key(), row.value());
      }

      @Override
      public Serializable finish() throws Exception {
        return output.commit().toByteArray();
      }

      @Override
      public void abandon() {
        IOException trouble = new IOException("Cannot abort " + id);
        output.abort(trouble);
        if (trouble.getSuppressed().length > 0) {
          LoggerFactory.getLogger(FormatWriting.class).warn("Files may be left over", trouble);
        }
      }
    };
  }

  @Override
  public void commit(Configuration conf, List<Serializable> receipts) throws IOException {
    Steps own = steps(conf);
    for (Serializable receipt : receipts) {
      CommitReceipt.checkAll(Payload.of((byte[]) receipt), own.job());
    }
    own.committer().commitJob(own.job());
    isOpen = false;
  }

  @Override
  public void abort(Configuration conf) throws IOException {
    if (!isOpen) {
      return;
    }
    isOpen = false;
    Steps own = steps(conf);
    own.committer().abortJob(own.job(), JobStatus.State.FAILED);
    if (directory != null) {
      // Left there, it would make the format refuse the next run.
      Path output = new Path(directory);
      FileSystem fs = output.getFileSystem(conf);
      if (fs.exists(output) && fs.listStatus(output).length == 0) {
        fs.delete(output, false);
      }
    }
  }

  private InterruptedIOException interruption() {
    Thread.currentThread().interrupt();
    return new InterruptedIOException("Interrupted in " + format.getName());
  }
}
