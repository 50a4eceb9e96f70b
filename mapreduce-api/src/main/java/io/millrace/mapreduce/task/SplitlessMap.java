package io.millrace.mapreduce.task;

import java.util.Iterator;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.map.WrappedMapper;
import org.apache.hadoop.mapreduce.task.MapContextImpl;
import org.jspecify.annotations.Nullable;

/** Runs a mapper of either API over records that no reader has made. */
final class SplitlessMap extends MapContextImpl<Object, Object, Object, Object> {
  private final Iterator<Map.Entry<Object, Object>> records;
  private final Supplier<RuntimeException> noSplit;
  private Map.@Nullable Entry<Object, Object> current;

  private SplitlessMap(
      HadoopAttempt attempt,
      Iterator<Map.Entry<Object, Object>> records,
      Emitter output,
      Supplier<RuntimeException> noSplit) {
    super(attempt.conf, attempt.id, null, output, attempt.committer, attempt.reporter, null);
    this.records = records;
    this.noSplit = noSplit;
  }

  @SuppressWarnings("unchecked") // Hadoop's types are erased.
  static void run(
      HadoopAttempt attempt,
      Iterator<Map.Entry<Object, Object>> records,
      Emitter output,
      Supplier<RuntimeException> noSplit)
      throws Exception {
    if (attempt.usesNewApi()) {
      var context = new SplitlessMap(attempt, records, output, noSplit);
      ((Mapper<Object, Object, Object, Object>) attempt.make(attempt.context.getMapperClass()))
          .run(new WrappedMapper<Object, Object, Object, Object>().getMapContext(context));
      return;
    }
    try (org.apache.hadoop.mapred.Mapper<Object, Object, Object, Object> mapper =
        attempt.make(attempt.conf.getMapperClass())) {
      while (records.hasNext()) {
        Map.Entry<Object, Object> record = records.next();
        mapper.map(record.getKey(), record.getValue(), output, attempt.reporter);
      }
    }
  }

  @Override
  public InputSplit getInputSplit() {
    throw noSplit.get();
  }

  @Override
  public boolean nextKeyValue() {
    current = records.hasNext() ? records.next() : null;
    return current != null;
  }

  @Override
  public @Nullable Object getCurrentKey() {
    return current == null ? null : current.getKey();
  }

  @Override
  public @Nullable Object getCurrentValue() {
    return current == null ? null : current.getValue();
  }
}
