package io.millrace.dataflow.internal.run;

import io.millrace.dataflow.DataflowException;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The state of an accumulator. Each task adds to a tally of its own, and the driver's absorbs that
 * of one successful attempt of each task.
 */
public abstract class Tally implements Serializable {
  private static final long serialVersionUID = 1;

  private final String id;

  /** False in a copy that was shipped. */
  private final transient boolean original;

  private transient @Nullable Tally local;

  protected Tally(String id) {
    this.id = id;
    original = true;
  }

  public final String id() {
    return id;
  }

  /** The running task's tally. Tasks share the driver's object if it is in a static field. */
  public final Tally local() {
    if (original) {
      return RunningTask.current().tally(this);
    }
    if (local == null) {
      local = RunningTask.current().tally(this);
    }
    return local;
  }

  public final void checkInDriver() {
    if (!original) {
      throw new DataflowException("Only the driver can read an accumulator, after an action");
    }
  }

  /** An empty tally of the same accumulator. */
  protected abstract Tally fresh();

  /** What has been added, as a value that the codec can write. */
  protected abstract @Nullable Object added();

  /** Takes in what another tally has {@link #added}. */
  public abstract void absorb(@Nullable Object added);
}
