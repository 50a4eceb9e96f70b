package io.millrace.cluster.remote;

import io.millrace.core.graph.Extension;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Payload;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.AttemptOutcome;
import io.millrace.core.tracker.Counter;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.JobTracker;
import io.millrace.core.tracker.TaskStatus;
import io.millrace.core.tracker.Worker;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A jobtracker in another process. Long waits are made of short ones, which show it is alive. */
final class RemoteJobTracker implements JobTracker {
  private static final Duration LONGEST_CALL = Duration.ofSeconds(2);

  private final JobTracker remote;
  private final Gateway gateway;
  private final HeldJobs held;

  RemoteJobTracker(JobTracker remote, Gateway gateway) {
    this.remote = remote;
    this.gateway = gateway;
    held = new HeldJobs(gateway);
  }

  @Override
  public JobStatus submit(JobSpec job) throws IOException, InterruptedException {
    JobStatus status = gateway.submit(job, ThreadLocalRandom.current().nextLong());
    if (job.growing()) {
      held.add(job.id());
    }
    return status;
  }

  /** For a process that is exiting, whose growing jobs nobody could finish. */
  void killGrowingJobs() throws IOException, InterruptedException {
    for (String job : held.jobs()) {
      kill(job, "Its client has exited");
    }
  }

  @Override
  public void extend(String job, Extension more) throws IOException, InterruptedException {
    gateway.extend(job, more);
  }

  @Override
  public @Nullable List<List<Payload>> awaitResults(String job, List<Integer> stages, Duration wait)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (true) {
      List<List<Payload>> results = remote.awaitResults(job, stages, nextCall(start, wait));
      if (results != null
          || nextCall(start, wait).isZero()
          || isOver(remote.awaitEnd(job, Duration.ZERO))) {
        return results;
      }
    }
  }

  @Override
  public @Nullable JobStatus awaitEnd(String job, Duration wait)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (true) {
      JobStatus status = remote.awaitEnd(job, nextCall(start, wait));
      if (isOver(status)) {
        held.remove(job);
        return status;
      } else if (nextCall(start, wait).isZero()) {
        return status;
      }
    }
  }

  private static boolean isOver(@Nullable JobStatus status) {
    return status == null || status.hasEnded();
  }

  private static Duration nextCall(long startNanos, Duration wait) {
    Duration left = wait.minusNanos(System.nanoTime() - startNanos);
    return left.isNegative() ? Duration.ZERO : Collections.min(List.of(left, LONGEST_CALL));
  }

  @Override
  public void release(String job, List<Integer> stages) throws IOException, InterruptedException {
    remote.release(job, stages);
  }

  @Override
  public void claim(String job, List<String> directories) throws IOException, InterruptedException {
    remote.claim(job, directories);
  }

  @Override
  public void seal(String job) throws IOException, InterruptedException {
    remote.seal(job);
  }

  @Override
  public List<JobStatus> jobs() throws IOException, InterruptedException {
    return remote.jobs();
  }

  @Override
  public List<Counter> counters(String job) throws IOException, InterruptedException {
    return remote.counters(job);
  }

  @Override
  public List<TaskStatus> tasks(String job, int stage) throws IOException, InterruptedException {
    return remote.tasks(job, stage);
  }

  @Override
  public List<AttemptOutcome> outcomes(String job, int from, int limit)
      throws IOException, InterruptedException {
    return remote.outcomes(job, from, limit);
  }

  @Override
  public List<Worker> workers() throws IOException, InterruptedException {
    return remote.workers();
  }

  @Override
  public void kill(String job, String reason) throws IOException, InterruptedException {
    remote.kill(job, reason);
  }

  @Override
  public boolean kill(AttemptId attempt, boolean countAsFailure)
      throws IOException, InterruptedException {
    return remote.kill(attempt, countAsFailure);
  }
}
