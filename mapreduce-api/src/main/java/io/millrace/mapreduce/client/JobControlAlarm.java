package io.millrace.mapreduce.client;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Wakes a {@code JobControl} when one of its jobs ends. It sleeps a fixed five seconds between two
 * looks at its jobs, and answers an interrupt of that sleep by looking at once.
 */
final class JobControlAlarm {
  private static final String JOB_CONTROL = "org.apache.hadoop.mapreduce.lib.jobcontrol.JobControl";
  private static final long SLEEP_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final long RETRY_MILLIS = 5;
  private static final ThreadLocal<JobControlAlarm> OF_THREAD = new ThreadLocal<>();

  private final Thread sleeper = Thread.currentThread();
  private boolean rang;

  private JobControlAlarm() {}

  /** Null unless this thread is running a {@code JobControl}. */
  static @Nullable JobControlAlarm forCaller() {
    if (!runsControlLoop(new Throwable().getStackTrace())) {
      return null;
    }
    if (OF_THREAD.get() == null) {
      OF_THREAD.set(new JobControlAlarm());
    }
    return OF_THREAD.get();
  }

  /**
   * Takes back an interrupt that came just as the sleep ran out. It would otherwise fail the call
   * that {@code JobControl} makes next, which is to connect or to ask for a status.
   */
  static void silence() {
    JobControlAlarm alarm = OF_THREAD.get();
    if (alarm != null) {
      synchronized (alarm) {
        if (alarm.rang) {
          alarm.rang = false;
          var unused = Thread.interrupted();
        }
      }
    }
  }

  /** Cuts short the present sleep, or the next if the sleeper is busy with its other jobs. */
  void ring() throws InterruptedException {
    long start = System.nanoTime();
    while (runsControlLoop(sleeper.getStackTrace())
        && !interruptSleep()
        && System.nanoTime() - start < SLEEP_NANOS) {
      Thread.sleep(RETRY_MILLIS);
    }
  }

  private synchronized boolean interruptSleep() {
    StackTraceElement[] stack = sleeper.getStackTrace();
    int caller = 0;
    while (caller < stack.length && isSleep(stack[caller])) {
      caller++;
    }
    if (caller == 0 || caller == stack.length || !isControlLoop(stack[caller])) {
      return false;
    }
    rang = true;
    sleeper.interrupt();
    return true;
  }

  private static boolean isSleep(StackTraceElement frame) {
    return frame.getClassName().equals(Thread.class.getName())
        && frame.getMethodName().startsWith("sleep");
  }

  private static boolean runsControlLoop(StackTraceElement[] stack) {
    for (StackTraceElement frame : stack) {
      if (isControlLoop(frame)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isControlLoop(StackTraceElement frame) {
    return frame.getClassName().equals(JOB_CONTROL) && frame.getMethodName().equals("run");
  }
}
