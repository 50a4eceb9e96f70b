package io.millrace.cluster.remote;

import com.google.common.util.concurrent.Uninterruptibles;
import io.millrace.cluster.wire.Daemons;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** A client's growing jobs, and the thread that shows the jobtracker that their client lives. */
final class HeldJobs {
  private static final int RENEWALS_IN_TIMEOUT = 5;

  private final Gateway gateway;
  private final Set<String> jobs = new HashSet<>();
  private boolean renewing;

  HeldJobs(Gateway gateway) {
    this.gateway = gateway;
  }

  synchronized void add(String job) {
    jobs.add(job);
    if (!renewing) {
      renewing = true;
      Daemons.start("client lease", this::renew);
    }
  }

  synchronized void remove(String job) {
    jobs.remove(job);
  }

  synchronized List<String> jobs() {
    return List.copyOf(jobs);
  }

  private synchronized boolean goesOn() {
    renewing = !jobs.isEmpty();
    return renewing;
  }

  private void renew() {
    Duration pause = Duration.ofSeconds(1);
    while (goesOn()) {
      try {
        List<String> ended = new ArrayList<>(jobs());
        ended.removeAll(gateway.renew(ended));
        ended.forEach(this::remove);
        // Asked each time, since a jobtracker may come back with another timeout.
        pause = gateway.facts().timeout().dividedBy(RENEWALS_IN_TIMEOUT);
      } catch (IOException | InterruptedException e) {
        // The client learns of this from its own calls.
        LoggerFactory.getLogger(HeldJobs.class).debug("Cannot renew the lease of {}", jobs(), e);
      }
      Uninterruptibles.sleepUninterruptibly(pause.toMillis(), TimeUnit.MILLISECONDS);
    }
  }
}
