package io.millrace.mapreduce.client;

import io.millrace.core.tracker.JobStatus;
import io.millrace.mapreduce.task.HadoopIds;
import java.util.function.Supplier;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobPriority;
import org.apache.hadoop.mapreduce.JobStatus.State;

/** A job's status for Hadoop's client. A subclass, because Hadoop's setters are protected. */
final class HadoopStatus extends org.apache.hadoop.mapreduce.JobStatus {
  private final Supplier<String> configurationFile;

  /** The file is made only if it is asked for. */
  HadoopStatus(
      JobStatus status,
      String user,
      String queue,
      JobPriority priority,
      Supplier<String> configurationFile) {
    super(
        JobID.forName(status.id()),
        1,
        progress(status, HadoopIds.MAP_STAGE),
        progress(status, HadoopIds.REDUCE_STAGE),
        status.hasEnded() ? 1 : 0,
        State.valueOf(status.state().name()),
        priority,
        user,
        status.name(),
        queue,
        "",
        "N/A");
    this.configurationFile = configurationFile;
    setStartTime(status.startMillis());
    setFinishTime(status.finishMillis());
    if (!status.failure().isEmpty()) {
      setFailureInfo(status.failure());
    }
  }

  @Override
  public String getJobFile() {
    return configurationFile.get();
  }

  private static float progress(JobStatus status, int stage) {
    return stage < status.stages().size() ? status.stages().get(stage).progress() : 0;
  }
}
