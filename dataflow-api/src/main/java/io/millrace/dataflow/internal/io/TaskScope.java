package io.millrace.dataflow.internal.io;

import io.millrace.core.task.TaskContext;
import io.millrace.dataflow.internal.codec.Codec;
import org.apache.hadoop.conf.Configuration;

/** What a task gives its source or sink. */
public interface TaskScope {
  TaskContext task();

  /** The job's configuration, which tasks share: copy it before changing it. */
  default Configuration configuration() {
    return task().configuration();
  }

  /** The bytes that may be held in buffers. May be as little as one page. */
  long memory();

  Codec newCodec();
}
