package io.millrace.mapreduce.task;

import java.io.IOException;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.jspecify.annotations.Nullable;

/**
 * Implemented by the context of a map or reduce that shares its task with those of other jobs. In
 * all else that context looks as if its job ran alone.
 */
public interface Fusion {
  /** That of a job that runs alone. */
  Fusion NONE = new Fusion() {};

  /** What a map reads instead of a split, if anything. */
  default @Nullable Feed feed() {
    return null;
  }

  /** Whether the job's output goes to its output format. */
  default boolean writesOutput() {
    return true;
  }

  /** Starts the mappers that take this job's output, if any. Closing the writer finishes them. */
  default @Nullable RecordWriter<Object, Object> startSuccessors(JobConf conf) throws IOException {
    return null;
  }
}
