package io.millrace.mapreduce.task;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.Bytes;
import io.millrace.core.page.RecordCursor;
import io.millrace.tasktracker.order.NormalizedOrder;
import io.millrace.tasktracker.shuffle.Combiner;
import io.millrace.tasktracker.sort.PageWriter;
import java.io.IOException;
import java.io.InterruptedIOException;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;
import org.jspecify.annotations.Nullable;

/** Runs a job's combiner, of either API, with a new instance for each partition of each spill. */
final class HadoopCombiner implements Combiner {
  /** What Hadoop's sort buffer spends on a record besides its bytes. */
  private static final int HADOOP_RECORD_OVERHEAD = 16;

  private final HadoopAttempt attempt;
  private final Class<?> type;
  private final boolean newApi;
  private final Grouping grouping;
  private final boolean groupsEqualBytes;
  private final @Nullable Fold fold;
  private final long hadoopSpillBytes;
  private final RecordEncoder encoder;
  private final ByteSink sink = new ByteSink(256);
  private final Tally input;
  private final Tally output;

  private HadoopCombiner(HadoopAttempt attempt, ShuffleTypes types, Class<?> type, boolean newApi)
      throws IOException {
    this.attempt = attempt;
    this.type = type;
    this.newApi = newApi;
    input = attempt.reporter.tally(TaskCounter.COMBINE_INPUT_RECORDS);
    output = attempt.reporter.tally(TaskCounter.COMBINE_OUTPUT_RECORDS);
    RawComparator<?> comparator = attempt.conf.getCombinerKeyGroupingComparator();
    grouping = new Grouping(attempt, types, comparator, null, input);
    groupsEqualBytes =
        types.sortOrder instanceof NormalizedOrder && grouping.order instanceof NormalizedOrder;
    fold = groupsEqualBytes ? foldOf(type, types) : null;
    encoder = new RecordEncoder(types, "combiner");
    long bufferBytes =
        (long) attempt.conf.getInt(MRJobConfig.IO_SORT_MB, MRJobConfig.DEFAULT_IO_SORT_MB) << 20;
    hadoopSpillBytes =
        (long)
            (bufferBytes
                * (double) attempt.conf.getFloat(MRJobConfig.MAP_SORT_SPILL_PERCENT, 0.8f));
  }

  /** Null if the job has no combiner. */
  static @Nullable Combiner of(HadoopAttempt attempt, ShuffleTypes types)
      throws IOException, ClassNotFoundException {
    attempt.reporter.incrCounter(TaskCounter.COMBINE_INPUT_RECORDS, 0);
    Class<?> old = attempt.conf.getCombinerClass();
    Class<?> type = old != null ? old : attempt.context.getCombinerClass();
    return type == null ? null : new HadoopCombiner(attempt, types, type, old == null);
  }

  @Override
  public void combine(RecordCursor sorted, PageWriter pages) throws IOException {
    Emitter emitter =
        new Emitter() {
          @Override
          public synchronized void collect(Object key, Object value) throws IOException {
            sink.truncate(0);
            int keyLength = encoder.encode(key, value, sink);
            pages.write(sink.array(), 0, keyLength, sink.length() - keyLength);
            output.add(1);
          }

          @Override
          public void close(TaskAttemptContext context) {}
        };
    try {
      grouping.reduce(attempt.make(type), newApi, sorted, emitter);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("The combiner was interrupted");
    }
  }

  @Override
  public boolean groupsEqualBytes() {
    return groupsEqualBytes;
  }

  /** Hadoop combines so little exactly once, and combiners that are not associative rely on it. */
  @Override
  public boolean needsAtOnce(long records, long bytes) {
    return fold == null && bytes + HADOOP_RECORD_OVERHEAD * records < hadoopSpillBytes;
  }

  @Override
  public @Nullable Fold fold() {
    return fold;
  }

  @Override
  public void countFolded(long records) {
    input.add(records);
  }

  private static @Nullable Fold foldOf(Class<?> combiner, ShuffleTypes types) throws IOException {
    Class<?> value = types.valueClass;
    if (!types.serializations.isPlainWritable(value)) {
      return null;
    }
    if (value == IntWritable.class && combiner == IntSumReducer.class) {
      return (sum, at, added, from) ->
          Bytes.putInt(sum, at, Bytes.getInt(sum, at) + Bytes.getInt(added, from));
    }
    if (value == LongWritable.class
        && (combiner == LongSumReducer.class
            || combiner == org.apache.hadoop.mapred.lib.LongSumReducer.class)) {
      return (sum, at, added, from) ->
          Bytes.putLong(sum, at, Bytes.getLong(sum, at) + Bytes.getLong(added, from));
    }
    return null;
  }
}
