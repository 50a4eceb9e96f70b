package io.millrace.mapreduce.client;

import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.JobStatus.StageStatus;
import io.millrace.core.tracker.JobTracker;
import io.millrace.mapreduce.task.HadoopIds;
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
  }

  String id() {
    return id.toString();
  }

  boolean announcesEnd() {
    return announcesEnd;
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
      JobWatcher.current().ended(status);
      staged.cleanUp();
    }
    return new HadoopStatus(status);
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
          "",
          "N/A");
      setStartTime(status.startMillis());
      setFinishTime(status.finishMillis());
      if (!status.failure().isEmpty()) {
        setFailureInfo(status.failure());
      }
    }

    @Override
    public String getJobFile() {
      return staged.configurationFile().toString();
    }
  }

  private static float progress(JobStatus status, int stage) {
    java.util.List<StageStatus> stages = status.stages();
    return stage < stages.size() ? stages.get(stage).progress() : 0;
  }
}
