package io.millrace.dataflow;

import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.run.Tally;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A number that functions add to and the driver reads. What a task adds counts once, however often
 * the task is tried or computed again.
 */
public final class Counter implements Serializable {
  private static final long serialVersionUID = 1;

  final Sum sum;

  Counter(String id) {
    sum = new Sum(id);
  }

  public void increment() {
    add(1);
  }

  public void add(long amount) {
    ((Sum) sum.local()).add(amount);
  }

  /** The total over all actions so far. Only for the driver. */
  public long value() {
    sum.checkInDriver();
    return sum.total;
  }

  static final class Sum extends Tally {
    private static final long serialVersionUID = 1;
    private transient long total;

    Sum(String id) {
      super(id);
    }

    void add(long amount) {
      try {
        total = Math.addExact(total, amount);
      } catch (ArithmeticException e) {
        throw new DataflowException("A counter has overflowed a long", e);
      }
    }

    @Override
    protected Tally fresh() {
      return new Sum(id());
    }

    @Override
    protected Object added() {
      return total;
    }

    @Override
    public void absorb(@Nullable Object added) {
      add(Erased.<Long>cast(added));
    }
  }
}
