package io.millrace.jobtracker;

import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Command;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a job occupies: the slots of its attempts, and the workers that have it open. */
final class JobFootprint {
  private final Job job;
  private final Map<AttemptId, Attempt> running = new LinkedHashMap<>();
  private final Set<LiveWorker> openOn = new LinkedHashSet<>();

  JobFootprint(Job job) {
    this.job = job;
  }

  /** Opens the job on the worker if need be. The caller launches the attempt. */
  Attempt newAttempt(AttemptId id, LiveWorker worker, long now) {
    if (openOn.add(worker)) {
      worker.open(job);
    }
    Attempt attempt = new Attempt(id, job, worker, now);
    running.put(id, attempt);
    return attempt;
  }

  void release(Attempt attempt) {
    attempt.worker.release(attempt);
    running.remove(attempt.id);
  }

  @Nullable Attempt attempt(AttemptId id) {
    return running.get(id);
  }

  int slots() {
    return running.size();
  }

  boolean isIdle() {
    return running.isEmpty();
  }

  void killAll(String reason) {
    for (Attempt attempt : running.values()) {
      attempt.kill(reason, Attempt.Charge.NEVER);
    }
  }

  /** Prefers a worker that has the job open, and so has already fetched its files. */
  LiveWorker freeWorker() {
    for (LiveWorker worker : openOn) {
      if (worker.hasFreeSlot()) {
        return worker;
      }
    }
    return job.pool.freeWorkers().iterator().next();
  }

  void broadcast(Command command) {
    for (LiveWorker worker : openOn) {
      worker.send(command);
    }
  }

  /** The worker has closed the job, or is lost. */
  void leave(LiveWorker worker) {
    openOn.remove(worker);
  }

  boolean isClosedEverywhere() {
    return openOn.isEmpty();
  }
}
