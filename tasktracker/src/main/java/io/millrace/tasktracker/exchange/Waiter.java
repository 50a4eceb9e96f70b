package io.millrace.tasktracker.exchange;

import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Waits on behalf of an attempt, which meanwhile counts as alive and leaves its core to others. */
public interface Waiter {
  /**
   * Returns the first result that is not null. The monitor is held while {@code result} is asked,
   * and notified whenever the answer may have changed.
   *
   * @throws io.millrace.core.task.AttemptStoppedException if the attempt is stopped first
   */
  <T> T await(Object monitor, Supplier<@Nullable T> result);

  /** Work that waits for another process, and that an interrupt breaks off. */
  interface Call<T> {
    T run() throws IOException;
  }

  <T> T during(Call<T> call) throws IOException;
}
