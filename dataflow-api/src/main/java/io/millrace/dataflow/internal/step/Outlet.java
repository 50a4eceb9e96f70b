package io.millrace.dataflow.internal.step;

import io.millrace.dataflow.function.Emitter;
import org.jspecify.annotations.Nullable;

/** The emitter that a user's function gets. A failure downstream counts even if it is caught. */
public final class Outlet<T> implements Emitter<T> {
  private final Receiver next;
  private @Nullable Object key;
  private @Nullable Throwable failure;

  public Outlet(Receiver next) {
    this.next = next;
  }

  /** Sets the key of all that is emitted from now on. */
  public void setKey(@Nullable Object key) {
    this.key = key;
  }

  @Override
  public void emit(T value) {
    try {
      next.accept(key, value);
    } catch (Exception | Error e) {
      throw unwind(e);
    }
  }

  /** Notes a failure of the engine's, and gives the exception to throw through the user's code. */
  public RuntimeException unwind(Throwable cause) {
    if (failure == null) {
      failure = cause;
    }
    return new Unwinding();
  }

  /** Throws the failure that was noted, if any. Belongs in a finally around the user's function. */
  public void check() throws Exception {
    if (failure instanceof Error error) {
      throw error;
    } else if (failure != null) {
      throw (Exception) failure;
    }
  }

  private static final class Unwinding extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unwinding() {
      super("Another operator has failed, or needs no more elements", null, false, false);
    }
  }
}
