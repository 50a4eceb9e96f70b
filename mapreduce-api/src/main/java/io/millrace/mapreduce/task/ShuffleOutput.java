package io.millrace.mapreduce.task;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.page.Page;
import io.millrace.core.task.PageSink;
import io.millrace.core.task.Pulse;
import io.millrace.core.task.TaskContext;
import io.millrace.tasktracker.shuffle.EdgeWriter;
import io.millrace.tasktracker.shuffle.RecordBatch;
import java.io.IOException;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.jspecify.annotations.Nullable;

/** Partitions and serializes a mapper's records, which several of its threads may write at once. */
final class ShuffleOutput extends Emitter {
  private final Pulse pulse;
  private final int partitions;
  private final @Nullable Partitioner<Object, Object> partitioner;
  private final RecordEncoder encoder;
  private final RecordBatch batch = new RecordBatch();
  private final EdgeWriter writer;
  private final Tally records;
  private final Tally bytes;

  ShuffleOutput(HadoopAttempt attempt, int output) throws IOException, ClassNotFoundException {
    TaskContext engine = attempt.engine;
    pulse = engine.pulse();
    records = attempt.reporter.tally(TaskCounter.MAP_OUTPUT_RECORDS);
    bytes = attempt.reporter.tally(TaskCounter.MAP_OUTPUT_BYTES);
    PageSink sink =
        counting(
            engine.output(output),
            attempt.reporter.tally(TaskCounter.MAP_OUTPUT_MATERIALIZED_BYTES));
    partitions = sink.partitions();
    ShuffleTypes types = new ShuffleTypes(attempt);
    encoder = new RecordEncoder(types, "map");
    writer =
        EdgeWriter.sorted(
            engine,
            sink,
            types.sortOrder,
            HadoopCombiner.of(attempt, types),
            engine.memory().share());
    partitioner = partitions == 1 ? null : partitioner(attempt);
  }

  @Override
  public void collect(Object key, Object value) throws IOException {
    int partition = partitioner == null ? 0 : partitioner.getPartition(key, value, partitions);
    if (partition < 0 || partition >= partitions) {
      throw new IOException("Illegal partition for " + key + " (" + partition + ")");
    }
    synchronized (this) {
      pulse.beat();
      ByteSink sink = batch.startRecord();
      int start = sink.length();
      batch.endRecord(encoder.encode(key, value, sink), partition);
      records.add(1);
      bytes.add(sink.length() - start);
      if (batch.isFull()) {
        sendBatch();
      }
    }
  }

  @Override
  public synchronized void close(TaskAttemptContext context) throws IOException {
    pulse.beat();
    sendBatch();
    writer.finish();
  }

  private void sendBatch() throws IOException {
    try {
      writer.write(batch);
      batch.clear();
    } catch (IOException | RuntimeException | Error e) {
      // Earlier records are lost with it, so a mapper that catches this must not succeed.
      pulse.stop(e);
      throw e;
    }
  }

  @SuppressWarnings("unchecked") // Hadoop's types are erased.
  static Partitioner<Object, Object> partitioner(HadoopAttempt attempt)
      throws ClassNotFoundException {
    if (attempt.usesNewApi()) {
      return (Partitioner<Object, Object>) attempt.make(attempt.context.getPartitionerClass());
    }
    org.apache.hadoop.mapred.Partitioner<Object, Object> old =
        attempt.make(attempt.conf.getPartitionerClass());
    return new Partitioner<>() {
      @Override
      public int getPartition(Object key, Object value, int partitions) {
        return old.getPartition(key, value, partitions);
      }
    };
  }

  private static PageSink counting(PageSink sink, Tally bytes) {
    return new PageSink() {
      @Override
      public int partitions() {
        return sink.partitions();
      }

      @Override
      public void add(int partition, Page page) throws IOException {
        bytes.add(page.length());
        sink.add(partition, page);
      }
    };
  }
}
