package io.millrace.jobtracker;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One daemon thread that runs events in the order posted, and one alarm. */
final class EventLoop {
  private static final long NO_ALARM = Long.MAX_VALUE;
  private static final int MAX_BATCH = 256;

  private final long originMillis = System.currentTimeMillis();
  private final long originNanos = System.nanoTime();
  private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>();
  private final Thread thread = new Thread(this::run, "millrace-jobtracker");
  private final Runnable onAlarm;
  private final Runnable afterBatch;
  private final Consumer<Throwable> onCrash;
  private @Nullable Runnable last; // guarded by this
  private long alarmMillis = NO_ALARM;

  /**
   * All arguments run on the loop's thread.
   *
   * @param afterBatch runs when no event waits, and now and then while they keep coming
   * @param onCrash gets whatever an event throws
   */
  EventLoop(Runnable onAlarm, Runnable afterBatch, Consumer<Throwable> onCrash) {
    this.onAlarm = onAlarm;
    this.afterBatch = afterBatch;
    this.onCrash = onCrash;
  }

  void start() {
    thread.setDaemon(true);
    thread.start();
  }

  /** The time of day, except that it never jumps. */
  long now() {
    return originMillis + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - originNanos);
  }

  /** Never blocks. Returns false if the event will not run because the loop was stopped. */
  synchronized boolean post(Runnable event) {
    return last == null && events.add(event);
  }

  /** For the loop's own thread. */
  void setAlarm(long millis) {
    alarmMillis = Math.min(alarmMillis, millis);
  }

  /** Lets what was posted run, then a last event, and waits for that unless interrupted. */
  void stop(Runnable lastEvent) {
    synchronized (this) {
      if (post(lastEvent)) {
        last = lastEvent;
      }
    }
    try {
      if (!Thread.currentThread().equals(thread)) {
        thread.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized boolean isDrained() {
    return last != null && events.isEmpty();
  }

  private void run() {
    int batch = 0;
    while (!isDrained()) {
      try {
        next().run();
      } catch (Throwable crash) {
        onCrash.accept(crash);
      }
      if (++batch == MAX_BATCH || events.isEmpty()) {
        batch = 0;
        afterBatch.run();
      }
    }
  }

  private Runnable next() throws InterruptedException {
    if (alarmMillis == NO_ALARM) {
      return events.take();
    }
    long wait = alarmMillis - now();
    Runnable event = wait > 0 ? events.poll(wait, TimeUnit.MILLISECONDS) : null;
    if (event != null) {
      return event;
    }
    alarmMillis = NO_ALARM;
    return onAlarm;
  }
}
