package io.millrace.mapreduce.workflow.fused;

import io.millrace.mapreduce.task.Feed;
import java.io.IOException;
import java.util.function.Consumer;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Stands in for a part file: one job's task puts records in, and the next job's mapper reads what
 * it would have read from the file. They cross as bytes, so no object is shared.
 */
abstract class Link extends Feed {
  final Handover handover;

  private final String producer;
  private Consumer<Throwable> onFailure = failure -> {};

  Link(Handover handover, JobConf producer) {
    this.handover = handover;
    this.producer = producer.get(MRJobConfig.TASK_ID);
  }

  /** Called on the writer's thread. */
  abstract void put(Object key, Object value) throws IOException;

  /** Names who hears of a failure of the mapper's job that happens on the writer's thread. */
  final void onFailure(Consumer<Throwable> listener) {
    onFailure = listener;
  }

  final void failed(Throwable failure) {
    onFailure.accept(failure);
  }

  @Override
  public boolean skipsMapper() {
    return false;
  }

  @Override
  public void divertTo(OutputCollector<Object, Object> output, JobConf conf) throws IOException {
    throw new IllegalStateException(this + " must go through its mapper");
  }

  @Override
  public final RecordReader<Object, Object> newReader(JobConf conf) throws IOException {
    org.apache.hadoop.mapred.RecordReader<Object, Object> reader = oldReader(conf);
    Object key = reader.createKey();
    Object value = reader.createValue();
    return new RecordReader<>() {
      @Override
      public void initialize(InputSplit split, TaskAttemptContext context) {}

      @Override
      public boolean nextKeyValue() throws IOException {
        return reader.next(key, value);
      }

      @Override
      public Object getCurrentKey() {
        return key;
      }

      @Override
      public Object getCurrentValue() {
        return value;
      }

      @Override
      public float getProgress() {
        return 0;
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public final String toString() {
    return "the output of " + producer;
  }

  /** Reads input whose length nobody knows yet, into objects of two classes. */
  abstract static class Reader implements org.apache.hadoop.mapred.RecordReader<Object, Object> {
    private final Class<?> keyClass;
    private final Class<?> valueClass;
    private final JobConf conf;

    Reader(Class<?> keyClass, Class<?> valueClass, JobConf conf) {
      this.keyClass = keyClass;
      this.valueClass = valueClass;
      this.conf = conf;
    }

    @Override
    public final Object createKey() {
      return ReflectionUtils.newInstance(keyClass, conf);
    }

    @Override
    public final Object createValue() {
      return ReflectionUtils.newInstance(valueClass, conf);
    }

    @Override
    public final long getPos() {
      return 0;
    }

    @Override
    public final float getProgress() {
      return 0;
    }

    @Override
    public final void close() {}
  }
}
