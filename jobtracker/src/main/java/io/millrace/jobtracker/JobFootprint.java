package io.millrace.jobtracker;

import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Command;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a job occupies: the slots of its attempts, and the workers that have it open. */
final class JobFootprint {
  /** Attempt numbers are reserved in the journal this many at a time. */
  private static final int NUMBERS_RESERVED = 1000;

  private final Job job;
  private final Surroundings world;
  private final Map<AttemptId, Attempt> running = new LinkedHashMap<>();
  private final Set<LiveWorker> openOn = new LinkedHashSet<>();

  private int firstNumber;
  private int endOfNumbers = NUMBERS_RESERVED;

  JobFootprint(Job job, Surroundings world) {
    this.job = job;
    this.world = world;
  }

  int endOfNumbers() {
    return endOfNumbers;
  }

  /** Skips the numbers that an earlier jobtracker may have used. */
  void numberFrom(int first) {
    firstNumber = first;
    endOfNumbers = first + NUMBERS_RESERVED;
  }

  /**
   * Opens the job on the worker if need be. The caller launches the attempt.
   *
   * @param next above the number of the task's last attempt, or a count of this jobtracker's ones
   */
  Attempt newAttempt(int stage, int task, int next, LiveWorker worker) {
    int number = stage < 0 ? firstNumber + next : Math.max(firstNumber, next);
    if (number >= endOfNumbers) {
      endOfNumbers = number + NUMBERS_RESERVED;
      world.ledger().changed(job);
    }
    AttemptId id = new AttemptId(job.spec.id(), stage, task, number);
    if (openOn.add(worker)) {
      worker.open(job);
    }
    Attempt attempt = new Attempt(id, job, worker, world.now());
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

  /** The attempt whose loss costs least, of those that may be stopped. */
  @Nullable Attempt youngest() {
    Attempt youngest = null;
    for (Attempt attempt : running.values()) {
      youngest = attempt.holdsCommit ? youngest : attempt;
    }
    return youngest;
  }

  /** Prefers a worker that has the job open, and so has already fetched its files. */
  LiveWorker preferred(Collection<LiveWorker> free) {
    for (LiveWorker worker : openOn) {
      if (free.contains(worker)) {
        return worker;
      }
    }
    return free.iterator().next();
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
