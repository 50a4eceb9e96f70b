package io.millrace.cluster.control;

import io.millrace.cluster.rpc.RpcClient;
import io.millrace.core.tracker.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;

/**
 * The reports that the jobtracker has not confirmed. They ride on the next call for commands, and
 * get a call of their own only while that one is waiting.
 */
final class Outbox {
  /** A request with all reports before number {@code end} that were not confirmed. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Call(byte[] request, long end) {}

  /** Makes a request of the number of earlier reports and those that follow. */
  interface Encoder extends BiFunction<Long, List<Report>, byte[]> {}

  private final Lock lock = new ReentrantLock();
  private final Condition forPoll = lock.newCondition();
  private final Condition forOwnCall = lock.newCondition();
  private final List<Report> unconfirmed = new ArrayList<>();
  private long confirmed;
  private long sent;
  private boolean polling;

  void add(Report report) {
    lock.lock();
    try {
      unconfirmed.add(report);
      (polling ? forOwnCall : forPoll).signal();
    } finally {
      lock.unlock();
    }
  }

  /** The next call for commands, which waits at most so long for a report to take along. */
  Call beginPoll(long lingerNanos, Encoder encoder) throws InterruptedException {
    lock.lock();
    try {
      long left = lingerNanos;
      while (left > 0 && !hasUnsent()) {
        left = forPoll.awaitNanos(left);
      }
      polling = true;
      return take(encoder);
    } finally {
      lock.unlock();
    }
  }

  /** Waits for a report that no call for commands is about to take. */
  Call awaitOwnCall(Encoder encoder) throws InterruptedException {
    lock.lock();
    try {
      while (!polling || !hasUnsent()) {
        forOwnCall.await();
      }
      return take(encoder);
    } finally {
      lock.unlock();
    }
  }

  void answered(Call call, boolean wasPoll) {
    lock.lock();
    try {
      polling &= !wasPoll;
      if (call.end > confirmed) {
        unconfirmed.subList(0, (int) (call.end - confirmed)).clear();
        confirmed = call.end;
      }
      sent = Math.max(sent, confirmed);
    } finally {
      lock.unlock();
    }
  }

  private boolean hasUnsent() {
    return confirmed + unconfirmed.size() > sent;
  }

  private Call take(Encoder encoder) {
    int count = unconfirmed.size();
    while (true) {
      byte[] request = encoder.apply(confirmed, unconfirmed.subList(0, count));
      if (request.length <= RpcClient.MAX_REQUEST) {
        sent = confirmed + count;
        if (hasUnsent()) {
          forOwnCall.signal();
        }
        return new Call(request, sent);
      } else if (count > 1) {
        count /= 2;
      } else {
        unconfirmed.set(0, inPlaceOf(unconfirmed.get(0), request.length));
      }
    }
  }

  private static Report inPlaceOf(Report oversized, int bytes) {
    String why = "The task's report has " + bytes + " bytes, which is more than can be sent";
    return oversized instanceof Report.Progress progress
        ? new Report.Progress(progress.attempt(), progress.fraction(), why, List.of())
        : new Report.Failed(((Report.Ended) oversized).attempt(), why, true);
  }
}
