package io.millrace.mapreduce.task;

import java.io.IOException;
import java.io.InterruptedIOException;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.jspecify.annotations.Nullable;

/** Gives a job's output to the next jobs' mappers, and to its own format if that is wanted too. */
final class FusedOutput extends Emitter {
  private final HadoopAttempt attempt;
  private final RecordWriter<Object, Object> successors;
  private final @Nullable Emitter format;
  private final Tally records;

  private FusedOutput(
      HadoopAttempt attempt, RecordWriter<Object, Object> successors, TaskCounter counter)
      throws IOException, InterruptedException {
    this.attempt = attempt;
    this.successors = successors;
    format = attempt.fusion().writesOutput() ? new FormatOutput(attempt, counter) : null;
    records = attempt.reporter.tally(counter);
  }

  /** Where the final records of the attempt's job go. */
  static Emitter open(HadoopAttempt attempt, TaskCounter counter)
      throws IOException, InterruptedException {
    RecordWriter<Object, Object> successors = attempt.fusion().startSuccessors(attempt.conf);
    return successors == null
        ? new FormatOutput(attempt, counter)
        : new FusedOutput(attempt, successors, counter);
  }

  @Override
  public synchronized void collect(Object key, Object value) throws IOException {
    attempt.engine.pulse().beat();
    try {
      successors.write(key, value);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while writing");
    }
    if (format != null) {
      format.collect(key, value);
    } else {
      records.add(1);
    }
  }

  @Override
  public synchronized void close(TaskAttemptContext context)
      throws IOException, InterruptedException {
    successors.close(context);
    if (format != null) {
      format.close(context);
    }
  }

  @Override
  void abandon(TaskAttemptContext context, Throwable failure) {
    if (format != null) {
      format.abandon(context, failure);
    }
  }
}
