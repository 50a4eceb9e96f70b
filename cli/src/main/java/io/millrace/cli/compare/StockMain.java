package io.millrace.cli.compare;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.StringJoiner;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.LocalClientProtocolProvider;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.JobSubmissionFiles;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands a staged job to Hadoop's local runner. This class file alone is copied to the class path of
 * stock Hadoop's process, so it can use no other class of ours, nested ones included.
 */
public final class StockMain {
  static final String TOKENS = "tokens";

  private static final Logger LOG = LoggerFactory.getLogger(StockMain.class);

  /** Tasks report only every few seconds. */
  private static final long LEAST_TIMEOUT_MILLIS = 10_000;

  private StockMain() {}

  /** Takes a job id, its staging directory, and a file for its time and counters if it succeeds. */
  public static void main(String[] args) {
    int status = 1;
    try {
      endWithParent();
      status = run(JobID.forName(args[0]), Path.of(args[1]), Path.of(args[2])) ? 0 : 1;
    } catch (Throwable e) {
      LOG.error("Cannot run the job", e);
    }
    // Threads that tasks left behind must not keep the process alive.
    System.exit(status);
  }

  private static boolean run(JobID id, Path staged, Path result)
      throws IOException, InterruptedException {
    var directory = new org.apache.hadoop.fs.Path("file", null, staged.toString());
    JobConf conf = new JobConf(JobSubmissionFiles.getJobConfPath(directory));
    Credentials credentials = new Credentials();
    try (DataInputStream in = new DataInputStream(Files.newInputStream(staged.resolve(TOKENS)))) {
      credentials.readFields(in);
    }
    UserGroupInformation.getCurrentUser().addCredentials(credentials);
    ClientProtocol runner = new LocalClientProtocolProvider().create(conf);

    long start = System.nanoTime();
    runner.submitJob(id, directory.toString(), credentials);
    long timeout = conf.getLong(MRJobConfig.TASK_TIMEOUT, MRJobConfig.DEFAULT_TASK_TIMEOUT_MILLIS);
    awaitEnd(runner, id, timeout <= 0 ? 0 : Math.max(timeout, LEAST_TIMEOUT_MILLIS));
    long millis = (System.nanoTime() - start) / 1_000_000;
    if (runner.getJobStatus(id).getState() != JobStatus.State.SUCCEEDED) {
      return false;
    }
    try (DataOutputStream out = new DataOutputStream(Files.newOutputStream(result))) {
      out.writeLong(millis);
      runner.getJobCounters(id).write(out);
    }
    return true;
  }

  /**
   * Waits for the job's thread, because the status stays "running" if the committer cannot be made.
   * The local runner has no task timeout of its own.
   */
  private static void awaitEnd(ClientProtocol runner, JobID id, long timeoutMillis)
      throws IOException, InterruptedException {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getClass().getEnclosingClass() != runner.getClass()) {
        continue;
      }
      String progress = "";
      for (thread.join(timeoutMillis); thread.isAlive(); thread.join(timeoutMillis)) {
        String now = progress(runner, id);
        if (now.equals(progress)) {
          throw new IOException("No record was read or written for " + timeoutMillis + " ms");
        }
        progress = now;
      }
    }
  }

  private static String progress(ClientProtocol runner, JobID id)
      throws IOException, InterruptedException {
    StringJoiner counts = new StringJoiner(" ");
    for (Counter counter : runner.getJobCounters(id).getGroup(TaskCounter.class.getName())) {
      if (counter.getName().endsWith("_RECORDS")) {
        counts.add(Long.toString(counter.getValue()));
      }
    }
    return counts.toString();
  }

  /** The parent never writes to standard input, which therefore ends only when the parent does. */
  private static void endWithParent() {
    InputStream parent = System.in;
    System.setIn(InputStream.nullInputStream());
    Thread watch =
        new Thread(
            () -> {
              try {
                parent.transferTo(OutputStream.nullOutputStream());
              } catch (IOException e) {
                LOG.error("Cannot read from the parent process", e);
              }
              ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
              Runtime.getRuntime().halt(1);
            });
    watch.setDaemon(true);
    watch.start();
  }
}
