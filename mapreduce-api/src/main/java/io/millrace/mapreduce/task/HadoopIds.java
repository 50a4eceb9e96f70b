package io.millrace.mapreduce.task;

import io.millrace.core.tracker.AttemptId;
import org.apache.hadoop.mapred.JobID;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapred.TaskID;
import org.apache.hadoop.mapreduce.TaskType;

/** Hadoop's names for a job's attempts. They are of the mapred classes, which both APIs accept. */
public final class HadoopIds {
  public static final int MAP_STAGE = 0;
  public static final int REDUCE_STAGE = 1;

  private HadoopIds() {}

  public static TaskID task(String job, int stage, int task) {
    TaskType type = stage == REDUCE_STAGE ? TaskType.REDUCE : TaskType.MAP;
    return new TaskID(JobID.forName(job), type, task);
  }

  public static TaskAttemptID toHadoop(AttemptId id) {
    return new TaskAttemptID(task(id.job(), id.stage(), id.task()), id.number());
  }

  /** For a {@link GuestAttempt}, which plays a map or a reduce whatever its real stage. */
  public static TaskAttemptID guest(AttemptId real, int stage, int task) {
    return new TaskAttemptID(task(real.job(), stage, task), real.number());
  }

  public static AttemptId fromHadoop(org.apache.hadoop.mapreduce.TaskAttemptID id) {
    int stage = id.getTaskType() == TaskType.REDUCE ? REDUCE_STAGE : MAP_STAGE;
    return new AttemptId(id.getJobID().toString(), stage, id.getTaskID().getId(), id.getId());
  }
}
