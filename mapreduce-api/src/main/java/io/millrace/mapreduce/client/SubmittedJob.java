package io.millrace.mapreduce.client;

import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.JobStatus.StageStatus;
import io.millrace.core.tracker.JobTracker;
import io.millrace.mapreduce.task.HadoopIds;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobPriority;
import org.apache.hadoop.mapreduce.JobSubmissionFiles;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What Hadoop's client asks about a job that the jobtracker has no use for, and its staging. */
final class SubmittedJob {
  private static final Logger LOG = LoggerFactory.getLogger(SubmittedJob.class);

  private final JobID id;
  private final Path staged;
  private final String user;
  private final String queue;
  private volatile JobPriority priority;

  SubmittedJob(JobID id, JobConf conf, Path staged) {
    this.id = id;
    this.staged = staged;
    user = conf.getUser();
    queue = conf.getQueueName();
    priority = JobPriority.valueOf(conf.getJobPriority().name());
  }

  void setPriority(JobPriority priority) {
    this.priority = priority;
  }

  /** Keeps the process alive until the job ends, even if its driver returns without waiting. */
  void attend(JobTracker tracker) {
    Thread attendant = new Thread(null, () -> awaitEnd(tracker), "millrace " + id, 0, false);
    attendant.setDaemon(false);
    attendant.start();
  }

  /** Whoever is told that the job has ended finds its staged files gone. */
  org.apache.hadoop.mapreduce.JobStatus report(JobStatus status) {
    if (status.hasEnded()) {
      deleteStaged();
    }
    return new HadoopStatus(status);
  }

  private void awaitEnd(JobTracker tracker) {
    try {
      JobStatus status;
      do {
        status = tracker.awaitEnd(id.toString(), Duration.ofDays(1));
      } while (status != null && !status.hasEnded());
      deleteStaged();
    } catch (IOException | InterruptedException e) {
      LOG.warn("Cannot wait for the end of {}: {}", id, e.toString());
    }
  }

  private synchronized void deleteStaged() {
    File directory = JobEnvironment.local(staged).toFile();
    if (directory.exists()) {
      FileUtil.fullyDelete(directory);
      // Succeeds unless the same client has staged another job meanwhile.
      directory.getParentFile().delete();
    }
  }

  /** A subclass, because Hadoop's setters are protected. */
  private final class HadoopStatus extends org.apache.hadoop.mapreduce.JobStatus {
    HadoopStatus(JobStatus status) {
      super(
          id,
          1,
          progress(status, HadoopIds.MAP_STAGE),
          progress(status, HadoopIds.REDUCE_STAGE),
          status.hasEnded() ? 1 : 0,
          State.valueOf(status.state().name()),
          priority,
          user,
          status.name(),
          SubmittedJob.this.queue,
          JobSubmissionFiles.getJobConfPath(staged).toString(),
          "N/A");
      setStartTime(status.startMillis());
      setFinishTime(status.finishMillis());
      if (!status.failure().isEmpty()) {
        setFailureInfo(status.failure());
      }
    }
  }

  private static float progress(JobStatus status, int stage) {
    java.util.List<StageStatus> stages = status.stages();
    return stage < stages.size() ? stages.get(stage).progress() : 0;
  }
}
