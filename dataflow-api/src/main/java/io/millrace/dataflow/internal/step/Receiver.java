package io.millrace.dataflow.internal.step;

import org.jspecify.annotations.Nullable;

/**
 * An operator at work in one task, which handles its partitions one after another.
 *
 * <p>The task itself calls {@link #start}, {@link #end}, {@link #finish} and {@link #close} on each
 * of its receivers, so none passes these on. It starts the last receiver first and ends it last, so
 * a receiver may emit while it ends.
 */
public abstract class Receiver {
  /** A partition begins. */
  public void start() throws Exception {}

  /** Takes one element. The caller may change or reuse the objects afterwards. */
  public abstract void accept(@Nullable Object key, @Nullable Object value) throws Exception;

  /**
   * Takes a whole partition in its stored form, instead of any call of {@link #accept}. Operators
   * that work on bytes override this, to skip decoding.
   */
  public void acceptStored(StoredElements elements) throws Exception {
    elements.decodeInto(this);
  }

  /** The partition is over: emits all that is held for it. */
  public void end() throws Exception {}

  /** All partitions are over. Only a task's last receiver may have anything left to write. */
  public void finish() throws Exception {}

  /** Stops any work on other threads. Always called, after a failure too. */
  public void close() {}
}
