package io.millrace.tasktracker;

import io.millrace.core.task.Pulse;
import io.millrace.tasktracker.exchange.Waiter;
import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An attempt's waits for others. Whoever stops its pulse also interrupts its thread. */
final class AttemptWaits implements Waiter {
  private final Pulse pulse;
  private final Cores cores;
  private volatile boolean waiting;

  AttemptWaits(Pulse pulse, Cores cores) {
    this.pulse = pulse;
    this.cores = cores;
  }

  boolean isWaiting() {
    return waiting;
  }

  @Override
  public <T> T await(Object monitor, Supplier<@Nullable T> result) {
    synchronized (monitor) {
      T ready = result.get();
      return ready != null ? ready : block(monitor, result);
    }
  }

  @Override
  public <T> T during(Call<T> call) throws IOException {
    // An interrupt that user code left behind would close the connection.
    var unused = Thread.interrupted();
    pulse.beat();
    waiting = true;
    cores.vacate();
    try {
      return call.run();
    } finally {
      cores.occupy();
      waiting = false;
    }
  }

  private <T> T block(Object monitor, Supplier<@Nullable T> result) {
    waiting = true;
    cores.vacate();
    try {
      while (true) {
        pulse.beat();
        T ready = result.get();
        if (ready != null) {
          return ready;
        }
        try {
          monitor.wait();
        } catch (InterruptedException e) {
          // The pulse says whether this was a stop, or an interrupt that user code left behind.
          pulse.beat();
        }
      }
    } finally {
      cores.occupy();
      waiting = false;
    }
  }
}
