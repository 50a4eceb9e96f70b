package io.millrace.mapreduce.client;

import io.millrace.cluster.Driver;
import io.millrace.core.tracker.JobStatus;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.security.Credentials;

/** Is told of this process's jobs, and may hold them and their driver up. This one does nothing. */
public class JobWatcher {
  private static volatile JobWatcher current = new JobWatcher();

  /** A job in its staging directory. */
  public record Submission(JobID id, JobConf conf, Path staged, Credentials credentials) {
    /** The driver's own jars and directories. */
    public List<String> classPath() {
      return Driver.classPath(conf);
    }
  }

  public static void install(JobWatcher watcher) {
    current = watcher;
  }

  static JobWatcher current() {
    return current;
  }

  /** The job starts when this returns. Then comes either {@link #refused} or {@link #ended}. */
  protected void starting(Submission job) throws IOException, InterruptedException {}

  protected void refused(JobID id, Throwable reason) {}

  /** Called once or more, from any thread. The driver learns of the end only after a call. */
  protected void ended(JobStatus status) {}

  /** The job will run as part of a larger graph, and nothing more is told of it. */
  protected void heldBack(JobID id, JobConf conf) {}
}
