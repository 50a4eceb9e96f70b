package io.millrace.mapreduce.task;

import io.millrace.core.page.RecordCursor;
import io.millrace.core.task.Pulse;
import io.millrace.hdfsio.serial.ObjectDecoder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.NoSuchElementException;
import org.apache.hadoop.mapreduce.ReduceContext;
import org.apache.hadoop.mapreduce.task.TaskInputOutputContextImpl;
import org.jspecify.annotations.Nullable;

/**
 * The context of a reducer of the new API. Each value is read together with its own key, into
 * objects that are reused, and values that the reducer skips are counted too.
 */
final class GroupedContext extends TaskInputOutputContextImpl<Object, Object, Object, Object>
    implements ReduceContext<Object, Object, Object, Object>, AutoCloseable {
  private final Grouping grouping;
  private final RecordCursor sorted;
  private final Pulse pulse;
  private final ObjectDecoder<Object> keyDecoder;
  private final ObjectDecoder<Object> valueDecoder;
  private final GroupBoundary boundary;
  private final Values values = new Values();
  private @Nullable MarkedValues marked;
  private @Nullable Object key;
  private @Nullable Object value;

  /** Of the cursor's record, which is the one after the current one. 0 at the end. */
  private int copiesLeft;

  private boolean groupContinues;
  private boolean valueUnseen;

  GroupedContext(Grouping grouping, RecordCursor sorted, Emitter output) throws IOException {
    super(
        grouping.attempt.conf,
        grouping.attempt.id,
        output,
        grouping.attempt.committer,
        grouping.attempt.reporter);
    this.grouping = grouping;
    this.sorted = sorted;
    pulse = grouping.attempt.engine.pulse();
    keyDecoder = grouping.keys;
    valueDecoder = grouping.values;
    boundary = new GroupBoundary(grouping.order);
    if (grouping.advance(sorted)) {
      copiesLeft = sorted.copies();
      boundary.start(sorted);
    }
  }

  @Override
  public boolean nextKey() throws IOException {
    while (groupContinues) {
      nextKeyValue();
    }
    if (copiesLeft == 0) {
      return false;
    }
    if (grouping.groupCount != null) {
      grouping.groupCount.add(1);
    }
    values.resetBackupStore();
    return nextKeyValue();
  }

  @Override
  public boolean nextKeyValue() throws IOException {
    if (copiesLeft == 0) {
      key = null;
      value = null;
      return false;
    }
    pulse.beat();
    valueUnseen = !groupContinues;
    byte[] bytes = sorted.bytes();
    key = keyDecoder.decode(key, bytes, sorted.keyOffset(), sorted.keyLength());
    value = valueDecoder.decode(value, bytes, sorted.valueOffset(), sorted.valueLength());
    if (marked != null) {
      marked.passed(bytes, sorted.valueOffset(), sorted.valueLength());
    }
    grouping.recordCount.add(1);
    groupContinues = --copiesLeft > 0 || advanceWithinGroup();
    return true;
  }

  private boolean advanceWithinGroup() throws IOException {
    if (!grouping.advance(sorted)) {
      return false;
    }
    copiesLeft = sorted.copies();
    return boundary.continues(sorted);
  }

  @Override
  public @Nullable Object getCurrentKey() {
    return key;
  }

  @Override
  public @Nullable Object getCurrentValue() {
    return value;
  }

  @Override
  public Iterable<Object> getValues() {
    return () -> values;
  }

  @Override
  public void close() throws IOException {
    if (marked != null) {
      marked.close();
    }
  }

  private final class Values implements ReduceContext.ValueIterator<Object> {
    @Override
    public boolean hasNext() {
      return valueUnseen || groupContinues || (marked != null && marked.isReplaying());
    }

    @Override
    public @Nullable Object next() {
      try {
        if (marked != null && marked.isReplaying()) {
          value = marked.replay(valueDecoder, value);
        } else if (valueUnseen) {
          valueUnseen = false;
        } else if (groupContinues) {
          nextKeyValue();
        } else {
          throw new NoSuchElementException("iterate past last value");
        }
        return value;
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot read the next value", e);
      }
    }

    @Override
    public void mark() throws IOException {
      if (marked == null) {
        marked = new MarkedValues(grouping.attempt.engine.directory(), grouping.types);
      }
      if (value != null) {
        marked.mark(value);
      }
    }

    @Override
    public void reset() throws IOException {
      if (marked == null || !marked.rewind()) {
        throw new IOException("Reset called without a previous mark");
      }
    }

    @Override
    public void clearMark() {
      if (marked != null) {
        marked.clearMark();
      }
    }

    @Override
    public void resetBackupStore() {
      if (marked != null) {
        marked.clear();
      }
    }
  }
}
