package io.millrace.mapreduce.task;

import io.millrace.core.page.RecordCursor;
import io.millrace.core.task.Pulse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * The groups of a reducer of the old API. Keys are compared as objects with the group's first,
 * which stays as it is, and values that the reducer skips are not counted.
 */
final class GroupedValues implements Iterator<Object> {
  private final Grouping grouping;
  private final RecordCursor sorted;
  private final Pulse pulse;
  private @Nullable Object key;
  private @Nullable Object comingKey;
  private @Nullable Object value;

  /** Of the cursor's record, whose value has not been read yet. 0 at the end. */
  private int copiesLeft;

  private boolean inGroup;

  GroupedValues(Grouping grouping, RecordCursor sorted) throws IOException {
    this.grouping = grouping;
    this.sorted = sorted;
    pulse = grouping.attempt.engine.pulse();
    step();
  }

  boolean nextGroup() throws IOException {
    while (inGroup) {
      grouping.skipped++;
      step();
    }
    if (copiesLeft == 0) {
      return false;
    }
    Object spare = key;
    key = comingKey;
    comingKey = spare;
    inGroup = true;
    if (grouping.groupCount != null) {
      grouping.groupCount.add(1);
    }
    return true;
  }

  @Nullable Object key() {
    return key;
  }

  @Override
  public boolean hasNext() {
    return inGroup;
  }

  @Override
  public Object next() {
    if (!inGroup) {
      throw new NoSuchElementException("iterate past last value");
    }
    try {
      Object read =
          grouping.values.decode(value, sorted.bytes(), sorted.valueOffset(), sorted.valueLength());
      value = read;
      grouping.recordCount.add(1);
      step();
      return read;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the next value", e);
    }
  }

  private void step() throws IOException {
    pulse.beat();
    if (copiesLeft > 1) {
      copiesLeft--;
    } else if (grouping.advance(sorted)) {
      copiesLeft = sorted.copies();
    } else {
      copiesLeft = 0;
      inGroup = false;
      return;
    }
    comingKey =
        grouping.keys.decode(comingKey, sorted.bytes(), sorted.keyOffset(), sorted.keyLength());
    inGroup = key != null && grouping.comparator.compare(key, comingKey) == 0;
  }
}
