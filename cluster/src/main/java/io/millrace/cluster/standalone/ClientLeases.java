package io.millrace.cluster.standalone;

import io.millrace.jobtracker.JobTrackerService;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Kills the growing jobs whose clients have gone silent, since nobody else can finish them. */
final class ClientLeases {
  private final JobTrackerService scheduler;
  private final Duration timeout;
  private final Map<String, Duration> silence = new HashMap<>();

  ClientLeases(JobTrackerService scheduler, Duration timeout) {
    this.scheduler = scheduler;
    this.timeout = timeout;
  }

  synchronized void grant(String job) {
    silence.put(job, Duration.ZERO);
  }

  synchronized void end(String job) {
    silence.remove(job);
  }

  /** Returns the jobs that still have a lease. */
  synchronized List<String> renew(List<String> jobs) {
    return jobs.stream().filter(job -> silence.replace(job, Duration.ZERO) != null).toList();
  }

  /** Only time during which the jobtracker ran counts against a client. */
  synchronized void pass(Duration time) throws IOException {
    for (String job : List.copyOf(silence.keySet())) {
      if (silence.merge(job, time, Duration::plus).compareTo(timeout) > 0) {
        end(job);
        scheduler.kill(job, "Its client was silent for " + timeout.toMillis() / 1000.0 + " s");
      }
    }
  }
}
