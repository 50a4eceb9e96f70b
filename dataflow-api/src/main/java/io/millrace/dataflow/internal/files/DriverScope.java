package io.millrace.dataflow.internal.files;

import io.millrace.core.task.TaskContext;
import io.millrace.dataflow.internal.codec.Codec;
import io.millrace.dataflow.internal.io.TaskScope;
import org.apache.hadoop.conf.Configuration;

/** Enough to write a file without rows, which the driver does for a dataset without partitions. */
record DriverScope(Configuration configuration) implements TaskScope {
  @Override
  public TaskContext task() {
    throw new IllegalStateException("A file without rows needs no task");
  }

  @Override
  public long memory() {
    return 1 << 20;
  }

  @Override
  public Codec newCodec() {
    throw new IllegalStateException("A file without rows needs no codec");
  }
}
