package io.millrace.tasktracker.sort;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.millrace.core.task.IdleCores;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;

/** Independent steps that a task needs done in order, and that idle cores may do ahead of it. */
final class SharedWork {
  private final IdleCores cores;
  private final List<FutureTask<?>> steps = new ArrayList<>();
  private final AtomicInteger claimed = new AtomicInteger();

  SharedWork(IdleCores cores, List<Runnable> work) {
    this.cores = cores;
    for (Runnable step : work) {
      steps.add(new FutureTask<>(step, true));
    }
  }

  /** Returns once a step is done, doing it, or a later one meanwhile, on this thread. */
  void complete(int step) {
    int unclaimed = steps.size() - claimed.get();
    for (int helpers = 1; helpers < unclaimed && cores.tryRun(this::runAll); ) {
      helpers++;
    }
    FutureTask<?> wanted = steps.get(step);
    boolean more = true;
    while (more && !wanted.isDone()) {
      more = runOne();
    }
    try {
      Uninterruptibles.getUninterruptibly(wanted);
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    }
  }

  /** Returns once no other thread is at a step, or will start one. */
  void cancel() {
    int started = Math.min(steps.size(), claimed.getAndSet(steps.size()));
    for (int step = 0; step < started; step++) {
      complete(step);
    }
  }

  void completeAll() {
    for (int step = 0; step < steps.size(); step++) {
      complete(step);
    }
  }

  private void runAll() {
    boolean more = true;
    while (more) {
      more = runOne();
    }
  }

  private boolean runOne() {
    int step = claimed.getAndIncrement();
    if (step >= steps.size()) {
      return false;
    }
    steps.get(step).run();
    return true;
  }
}
