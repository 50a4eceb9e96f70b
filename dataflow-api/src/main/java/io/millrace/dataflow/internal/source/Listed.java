package io.millrace.dataflow.internal.source;

import com.google.common.io.ByteSource;
import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.Bytes;
import io.millrace.core.task.Pulse;
import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.codec.Codec;
import io.millrace.dataflow.internal.io.Reading;
import io.millrace.dataflow.internal.io.SourcePlanning;
import io.millrace.dataflow.internal.io.Split;
import io.millrace.dataflow.internal.run.RunningTask;
import io.millrace.dataflow.internal.ship.Cargo;
import io.millrace.dataflow.internal.ship.Values;
import java.util.ArrayList;
import java.util.List;

/** A copy of a collection, as it was when the dataset was made. */
public final class Listed<T> implements InMemory<T> {
  private static final long serialVersionUID = 1;

  private final transient ByteSink values = new ByteSink(256);
  private final transient List<Split> splits = new ArrayList<>();
  private int count;

  private record Run(Cargo values, long bytes) implements Split {
    @Override
    public List<String> hosts() {
      return List.of();
    }
  }

  public Listed(Iterable<? extends T> elements, Codec codec) {
    for (T element : elements) {
      Values.append(element, codec, values);
      count++;
    }
  }

  @Override
  public String describe() {
    return count + " elements";
  }

  /** Cuts only once, so that each piece goes to the job once. */
  @Override
  public List<Split> split(SourcePlanning planning) {
    if (splits.isEmpty()) {
      long wanted = planning.splitBytes(values.length());
      for (int start = 0, end = 0; start < values.length(); start = end) {
        while (end < values.length() && end - start < wanted) {
          end += Integer.BYTES + Bytes.getInt(values.array(), end);
        }
        ByteSource run = ByteSource.wrap(values.array()).slice(start, end - start);
        splits.add(new Run(new Cargo(run), end - start));
      }
    }
    return splits;
  }

  @Override
  public void read(Split split, Reading<T> reading) throws Exception {
    Pulse pulse = reading.task().pulse();
    Values.readAll(
        ((Run) split).values().open(RunningTask.current().depot()),
        reading.newCodec(),
        value -> {
          pulse.beat();
          reading.emit(Erased.cast(value));
        });
  }
}
