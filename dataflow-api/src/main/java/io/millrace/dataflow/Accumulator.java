package io.millrace.dataflow;

import io.millrace.core.bytes.ByteSink;
import io.millrace.dataflow.function.PairFunction;
import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.codec.Codec;
import io.millrace.dataflow.internal.run.RunningTask;
import io.millrace.dataflow.internal.run.Tally;
import java.io.Serializable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Like a {@link Counter}, for values of any type, which a function merges in no fixed order. */
public final class Accumulator<T> implements Serializable {
  private static final long serialVersionUID = 1;

  final Merged<T> merged;

  Accumulator(String id, PairFunction<T, T, T> merge) {
    merged = new Merged<>(id, merge);
  }

  /** Adds a copy, so the function may go on to change the value. Null is ignored. */
  public void add(T value) {
    ((Merged<?>) merged.local()).absorbCopy(value);
  }

  /** All that was added in all actions so far, if anything was. Only for the driver. */
  public Optional<T> value() {
    merged.checkInDriver();
    return Optional.ofNullable(merged.total);
  }

  static final class Merged<T> extends Tally {
    private static final long serialVersionUID = 1;
    private final PairFunction<T, T, T> merge;
    private transient @Nullable T total;
    private transient @Nullable Codec codec;

    Merged(String id, PairFunction<T, T, T> merge) {
      super(id);
      this.merge = merge;
    }

    void absorbCopy(@Nullable Object value) {
      if (codec == null) {
        codec = RunningTask.current().newCodec();
      }
      ByteSink bytes = new ByteSink(32);
      codec.writeValue(value, bytes);
      absorb(codec.readValue(bytes.array(), 0, bytes.length()));
    }

    @Override
    protected Tally fresh() {
      return new Merged<>(id(), merge);
    }

    @Override
    protected @Nullable Object added() {
      return total;
    }

    @Override
    public void absorb(@Nullable Object added) {
      try {
        if (added != null) {
          total = total == null ? Erased.cast(added) : merge.apply(total, Erased.cast(added));
        }
      } catch (Exception e) {
        throw new DataflowException("An accumulator's function has failed: " + e, e);
      }
    }
  }
}
