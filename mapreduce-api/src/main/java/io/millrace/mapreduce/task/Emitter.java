package io.millrace.mapreduce.task;

import java.io.IOException;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Where the records of a mapper, combiner or reducer go, whichever API it is written to. */
abstract class Emitter extends RecordWriter<Object, Object>
    implements OutputCollector<Object, Object> {
  @Override
  public void write(Object key, Object value) throws IOException, InterruptedException {
    collect(key, value);
  }

  /** Lets go of files after a failure, to which it adds any of its own. */
  void abandon(TaskAttemptContext context, Throwable failure) {}
}
