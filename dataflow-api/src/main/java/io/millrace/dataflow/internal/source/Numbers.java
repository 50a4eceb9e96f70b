package io.millrace.dataflow.internal.source;

import io.millrace.core.task.Pulse;
import io.millrace.dataflow.internal.io.Reading;
import io.millrace.dataflow.internal.io.SourcePlanning;
import io.millrace.dataflow.internal.io.Split;
import java.util.ArrayList;
import java.util.List;

/** The whole numbers from one up to another. A run of them is its own split. */
public final class Numbers implements InMemory<Long>, Split {
  private static final long serialVersionUID = 1;
  private static final long MAX_COUNT = 1L << 44;

  private final long from;
  private final long to;

  public Numbers(long from, long to) {
    if (to > from && Long.compareUnsigned(to - from, MAX_COUNT) > 0) {
      throw new IllegalArgumentException("A range holds at most " + MAX_COUNT + " numbers");
    }
    this.from = from;
    this.to = Math.max(from, to);
  }

  @Override
  public String describe() {
    return from + " up to " + to;
  }

  @Override
  public List<Split> split(SourcePlanning planning) {
    long step = (planning.splitBytes(bytes()) + Long.BYTES - 1) / Long.BYTES;
    List<Split> splits = new ArrayList<>();
    for (long done = 0; done < to - from; done += step) {
      splits.add(new Numbers(from + done, from + Math.min(to - from, done + step)));
    }
    return splits;
  }

  @Override
  public void read(Split split, Reading<Long> reading) throws Exception {
    Numbers run = (Numbers) split;
    Pulse pulse = reading.task().pulse();
    for (long number = run.from; number < run.to; number++) {
      pulse.beat();
      reading.emit(number);
    }
  }

  @Override
  public long bytes() {
    return (to - from) * Long.BYTES;
  }

  @Override
  public List<String> hosts() {
    return List.of();
  }
}
