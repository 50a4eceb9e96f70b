package io.millrace.cluster.control;

import java.io.IOException;
import java.util.concurrent.TimeUnit;

/** The time for which a tasktracker knows that its jobtracker has not given it up. */
final class Lease {
  /** The rest of the jobtracker's timeout is for attempts to stop in. */
  private static final double SHARE_OF_TIMEOUT = 0.8;

  /** On both clocks, as one may be set back and the other stands still while a machine sleeps. */
  record Moment(long nanos, long millis) {
    static Moment now() {
      return new Moment(System.nanoTime(), System.currentTimeMillis());
    }

    long millisAgo() {
      return Math.max(
          TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanos),
          System.currentTimeMillis() - millis);
    }
  }

  private final long lengthMillis;
  private Moment start;

  /** A timeout of 0 gives a lease without end. */
  Lease(Moment start, long timeoutMillis) {
    this.start = start;
    lengthMillis = timeoutMillis == 0 ? Long.MAX_VALUE : (long) (timeoutMillis * SHARE_OF_TIMEOUT);
  }

  boolean isEndless() {
    return lengthMillis == Long.MAX_VALUE;
  }

  /** A call that was sent at this moment has been answered. A lease that has ended stays so. */
  synchronized void renew(Moment sent) {
    if (millisLeft() > 0) {
      start = sent;
    }
  }

  /** Returns the time that is left, and throws if none is. */
  synchronized long check() throws IOException {
    long left = millisLeft();
    if (left <= 0) {
      throw new IOException(
          "Nothing was heard from the jobtracker for " + start.millisAgo() / 1000.0 + " s");
    }
    return left;
  }

  private long millisLeft() {
    return isEndless() ? lengthMillis : lengthMillis - start.millisAgo();
  }
}
