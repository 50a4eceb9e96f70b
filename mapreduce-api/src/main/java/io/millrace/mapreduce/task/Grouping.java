package io.millrace.mapreduce.task;

import io.millrace.core.page.RecordCursor;
import io.millrace.hdfsio.serial.ObjectDecoder;
import io.millrace.tasktracker.order.KeyOrder;
import java.io.IOException;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.reduce.WrappedReducer;
import org.jspecify.annotations.Nullable;

/** Feeds sorted records to a reducer or combiner, in the groups that its API would make. */
final class Grouping {
  final HadoopAttempt attempt;
  final ShuffleTypes types;
  final RawComparator<Object> comparator;
  final KeyOrder order;
  final ObjectDecoder<Object> keys;
  final ObjectDecoder<Object> values;
  final @Nullable Tally groupCount;
  final Tally recordCount;

  /** Values that a reducer of the old API left unread, which its counter omits. */
  long skipped;

  @SuppressWarnings("unchecked") // Hadoop's types are erased.
  Grouping(
      HadoopAttempt attempt,
      ShuffleTypes types,
      RawComparator<?> comparator,
      @Nullable Tally groupCount,
      Tally recordCount)
      throws IOException {
    this.attempt = attempt;
    this.types = types;
    this.comparator = (RawComparator<Object>) comparator;
    this.groupCount = groupCount;
    this.recordCount = recordCount;
    order = types.orderOf(comparator);
    keys = types.serializations.decoder(types.keyClass);
    values = types.serializations.decoder(types.valueClass);
  }

  /** Runs the reducer over all records, its own cleanup included. */
  @SuppressWarnings("unchecked") // Hadoop's types are erased.
  void reduce(Object reducer, boolean newApi, RecordCursor sorted, Emitter output)
      throws IOException, InterruptedException {
    if (newApi) {
      try (GroupedContext groups = new GroupedContext(this, sorted, output)) {
        ((Reducer<Object, Object, Object, Object>) reducer)
            .run(new WrappedReducer<Object, Object, Object, Object>().getReducerContext(groups));
      }
    } else {
      try (var old = (org.apache.hadoop.mapred.Reducer<Object, Object, Object, Object>) reducer) {
        GroupedValues groups = new GroupedValues(this, sorted);
        while (groups.nextGroup()) {
          old.reduce(groups.key(), groups, output, attempt.reporter);
        }
      }
    }
  }

  /** Steps a cursor. If that fails records are lost, so the reducer cannot catch it and go on. */
  boolean advance(RecordCursor sorted) throws IOException {
    try {
      return sorted.next();
    } catch (IOException | RuntimeException | Error e) {
      attempt.engine.pulse().stop(e);
      throw e;
    }
  }
}
