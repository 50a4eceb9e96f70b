package io.millrace.mapreduce.task;

import io.millrace.core.task.Pulse;
import io.millrace.hdfsio.format.RecordWriters;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.text.NumberFormat;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.OutputFormat;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormatCounter;
import org.jspecify.annotations.Nullable;

/** Counts records into the writer of the job's output format. */
final class FormatOutput extends Emitter {
  private final Pulse pulse;
  private final Tally records;
  private final ByteMeter bytes;
  private final RecordWriter<Object, Object> writer;
  private final @Nullable Path directory;
  private boolean closed;

  @SuppressWarnings("unchecked") // Hadoop's types are erased.
  FormatOutput(HadoopAttempt attempt, TaskCounter recordCounter)
      throws IOException, InterruptedException {
    pulse = attempt.engine.pulse();
    records = attempt.reporter.tally(recordCounter);
    Object format =
        attempt.outputFormat != null ? attempt.outputFormat : attempt.conf.getOutputFormat();
    boolean writesFiles =
        format instanceof FileOutputFormat
            || format instanceof org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
    directory = writesFiles ? FileOutputFormat.getOutputPath(attempt.conf) : null;
    bytes =
        new ByteMeter(
            directory,
            attempt.conf,
            true,
            attempt.reporter.getCounter(FileOutputFormatCounter.BYTES_WRITTEN));
    long before = bytes.read();
    writer =
        attempt.outputFormat != null
            ? RecordWriters.open(attempt.outputFormat, attempt.context)
            : new OldWriter(attempt, (OutputFormat<Object, Object>) format);
    bytes.countSince(before);
  }

  @Override
  public void write(Object key, Object value) throws IOException, InterruptedException {
    pulse.beat();
    long before = bytes.read();
    try {
      writer.write(key, value);
    } catch (IOException e) {
      throw located(e);
    }
    bytes.countSince(before);
    synchronized (this) {
      records.add(1);
    }
  }

  @Override
  public void collect(Object key, Object value) throws IOException {
    try {
      write(key, value);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while writing");
    }
  }

  @Override
  public void close(TaskAttemptContext context) throws IOException, InterruptedException {
    closed = true;
    long before = bytes.read();
    try {
      writer.close(context);
    } catch (IOException e) {
      throw located(e);
    }
    bytes.countSince(before);
  }

  /**
   * Names the output if the file system has not. A subclass stays, since user code may catch it.
   */
  private IOException located(IOException e) {
    return directory == null
            || e.getClass() != IOException.class
            || String.valueOf(e.getMessage()).contains(directory.toUri().getPath())
        ? e
        : new IOException("Cannot write in " + directory + ": " + e.getMessage(), e);
  }

  @Override
  void abandon(TaskAttemptContext context, Throwable failure) {
    if (!closed) {
      Cleanup.after(failure, () -> close(context));
    }
  }

  private static final class OldWriter extends RecordWriter<Object, Object> {
    private final org.apache.hadoop.mapred.RecordWriter<Object, Object> writer;
    private final Reporter reporter;

    OldWriter(HadoopAttempt attempt, OutputFormat<Object, Object> format) throws IOException {
      reporter = attempt.reporter;
      NumberFormat number = NumberFormat.getInstance();
      number.setMinimumIntegerDigits(5);
      number.setGroupingUsed(false);
      String name = "part-" + number.format(attempt.id.getTaskID().getId());
      writer = RecordWriters.open(format, attempt.conf, name, reporter);
    }

    @Override
    public void write(Object key, Object value) throws IOException {
      writer.write(key, value);
    }

    @Override
    public void close(TaskAttemptContext context) throws IOException {
      writer.close(reporter);
    }
  }
}
