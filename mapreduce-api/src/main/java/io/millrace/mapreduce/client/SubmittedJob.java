package io.millrace.mapreduce.client;

import io.millrace.cluster.Cluster;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.JobTracker;
import java.io.IOException;
import java.time.Duration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobPriority;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What Hadoop's client asks about a job that the jobtracker has no use for, and its staging. */
final class SubmittedJob {
  private static final Logger LOG = LoggerFactory.getLogger(SubmittedJob.class);

  private final JobID id;
  private final StagedFiles staged;
  private final String user;
  private final String queue;
  private final @Nullable JobControlAlarm alarm = JobControlAlarm.forCaller();
  private final boolean announcesEnd;
  private final boolean runsHere;
  private volatile boolean seenEnded;
  private @Nullable EndNotification notification;
  private volatile JobPriority priority;

  SubmittedJob(JobID id, JobConf conf, StagedFiles staged) {
    this.id = id;
    this.staged = staged;
    user = conf.getUser();
    queue = conf.getQueueName();
    priority = JobPriority.valueOf(conf.getJobPriority().name());
    notification = EndNotification.of(conf);
    announcesEnd = notification != null;
    runsHere = Cluster.isEmbedded(conf);
  }

  String id() {
    return id.toString();
  }

  boolean announcesEnd() {
    return announcesEnd;
  }

  /** A job on a cluster goes on without its client, which stays only to announce its end. */
  boolean keepsProcessAlive() {
    return runsHere || announcesEnd;
  }

  /** Whether a process that is exiting can wait for the job's attendant. */
  boolean endsBeforeExit() {
    return runsHere || seenEnded;
  }

  void forgetConfiguration() {
    staged.forgetConfiguration();
  }

  void setPriority(JobPriority priority) {
    this.priority = priority;
  }

  /** Whoever is told that the job has ended finds its staged files gone. */
  org.apache.hadoop.mapreduce.JobStatus report(JobStatus status) {
    if (status.hasEnded()) {
      seenEnded = true;
      JobWatcher.current().ended(status);
      staged.cleanUp();
    }
    return new HadoopStatus(
        status, user, queue, priority, () -> staged.configurationFile().toString());
  }

  /** Waits for the end, cleans up, and tells those who asked to be told. */
  void seeToEnd(JobTracker tracker) {
    try {
      JobStatus status;
      do {
        status = tracker.awaitEnd(id.toString(), Duration.ofDays(1));
      } while (status != null && !status.hasEnded());
      if (status != null) {
        JobWatcher.current().ended(status);
      }
      staged.cleanUp();
      if (alarm != null) {
        alarm.ring();
      }
      if (notification != null && status != null) {
        notification.send(id.toString(), status.state().name());
      }
    } catch (IOException | InterruptedException e) {
      LOG.warn("Cannot wait for the end of {}: {}", id, e.toString());
    } finally {
      // It holds the job's configuration, and with that its classes.
      notification = null;
    }
  }
}
