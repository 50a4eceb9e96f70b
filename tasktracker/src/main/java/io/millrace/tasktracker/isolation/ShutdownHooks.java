package io.millrace.tasktracker.isolation;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.util.ShutdownHookManager;
import org.slf4j.LoggerFactory;

/** Runs a task's shutdown hooks when its loader closes, which is when its JVM would have ended. */
final class ShutdownHooks {
  private static final long PATIENCE_SECONDS = 5;

  private ShutdownHooks() {}

  /** Runs {@code jvmHooks}, and those that the loader's classes gave to Hadoop. */
  static void run(TaskClassLoader loader, List<Thread> jvmHooks) {
    List<Thread> hooks = new ArrayList<>(jvmHooks);
    for (Runnable hook : takeHadoopHooks(loader)) {
      Thread thread = new Thread(hook, "task shutdown hook");
      thread.setContextClassLoader(loader);
      hooks.add(thread);
    }
    for (Thread hook : hooks) {
      if (hook.getState() == Thread.State.NEW) {
        hook.setDaemon(true);
        hook.start();
      }
    }
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
    try {
      for (Thread hook : hooks) {
        TimeUnit.NANOSECONDS.timedJoin(hook, deadline - System.nanoTime());
        if (hook.isAlive()) {
          LoggerFactory.getLogger(ShutdownHooks.class)
              .warn(
                  "A task's shutdown hook {} still runs after {} s",
                  hook.getName(),
                  PATIENCE_SECONDS);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  static boolean mayHaveHadoopHooks(TaskClassLoader loader) {
    return loader.sharedClassesUsed().contains("org.apache.hadoop.util.ShutdownHookManager");
  }

  private static List<Runnable> takeHadoopHooks(TaskClassLoader loader) {
    List<Runnable> own = new ArrayList<>();
    if (mayHaveHadoopHooks(loader)
        && PrivateFields.read(ShutdownHookManager.get(), "hooks")
            instanceof Collection<?> entries) {
      for (Object entry : entries.toArray()) {
        if (PrivateFields.read(entry, "hook") instanceof Runnable hook
            && loader.equals(hook.getClass().getClassLoader())
            && entries.remove(entry)) {
          own.add(hook);
        }
      }
    }
    return own;
  }
}
