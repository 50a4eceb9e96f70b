package io.millrace.tasktracker;

import io.millrace.core.task.IdleCores;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts the threads that are computing, so that the other cores can be lent out. */
final class Cores implements IdleCores {
  private final AtomicInteger idle = new AtomicInteger(Runtime.getRuntime().availableProcessors());
  private final Executor threads;

  Cores(Executor threads) {
    this.threads = threads;
  }

  /** An attempt takes a core whether or not one is idle. */
  void occupy() {
    idle.decrementAndGet();
  }

  void vacate() {
    idle.incrementAndGet();
  }

  @Override
  public boolean tryRun(Runnable work) {
    int count = idle.get();
    if (count <= 0 || !idle.compareAndSet(count, count - 1)) {
      return false;
    }
    threads.execute(
        () -> {
          try {
            work.run();
          } finally {
            vacate();
          }
        });
    return true;
  }
}
