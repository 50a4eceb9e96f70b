package io.millrace.mapreduce.task;

import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.counters.FrameworkCounterGroup.FrameworkCounter;

/**
 * Adds to a framework counter at the cost of a plain field, where its own {@code increment} looks
 * at its name each time. User code that holds the counter sees every change.
 */
final class Tally {
  private final FrameworkCounter<?> counter;

  Tally(Counter counter) {
    this.counter = (FrameworkCounter<?>) counter.getUnderlyingCounter();
  }

  void add(long amount) {
    counter.setValue(counter.getValue() + amount);
  }

  long value() {
    return counter.getValue();
  }
}
