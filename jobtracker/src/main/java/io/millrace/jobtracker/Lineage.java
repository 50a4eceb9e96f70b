package io.millrace.jobtracker;

import io.millrace.core.tracker.Report;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * Keeps one rule: all that counts was derived from the version of each producer that counts now.
 *
 * <p>When the pages of an attempt with a digest are gone, it is <em>retracted</em>. Its version
 * still counts, so its readers go on, and the task runs again out of their sight. If the new digest
 * differs, or there is none, all that was derived from the old version is withdrawn. Only a
 * checkpoint that is held, or that cannot run again, stays as it is.
 */
final class Lineage {
  private final JobLog log;

  Lineage(JobLog log) {
    this.log = log;
  }

  /** Has the task of an attempt that succeeded run again. */
  void recompute(StageRun stage, Attempt attempt, String why) {
    if (attempt.digest == Report.Succeeded.NO_DIGEST) {
      withdraw(stage, attempt, why);
    } else {
      log.revoked(stage, attempt, why);
      stage.retract(attempt);
    }
  }

  /** A task is about to be complete with this digest, which decides about its earlier readers. */
  void compare(StageRun stage, Task task, long digest) {
    if (task.retracted != null && task.retracted.digest != digest) {
      String cause = stage.describe(task) + " lost its output, and gave another when it ran again";
      withdrawReaders(task, cause);
    }
  }

  /** Withdraws a standing attempt and its readers. The caller stops the attempt if it runs. */
  void withdraw(StageRun stage, Attempt attempt, String why) {
    Task task = stage.taskOf(attempt);
    if (!task.readers.isEmpty() && task.retracted == null) {
      withdrawReaders(task, stage.describe(task) + " was withdrawn: " + why);
    }
    withdrawAlone(stage, attempt, why);
  }

  /** Stops an attempt that runs, and whatever reads it. */
  void kill(StageRun stage, Attempt attempt, String reason, Attempt.Charge charge) {
    // A commit may complete in spite of the kill, and then it has to count.
    if (!attempt.holdsCommit && stage.running.contains(attempt)) {
      withdraw(stage, attempt, reason);
    }
    attempt.kill(reason, charge);
  }

  private void withdrawReaders(Task origin, String cause) {
    // Consumers go before their producers, so that none sees its input break off.
    for (Map.Entry<StageRun, Set<Task>> derived :
        derivedFrom(origin, cause).descendingMap().entrySet()) {
      StageRun stage = derived.getKey();
      for (Task reader : derived.getValue()) {
        Attempt standing = reader.standing;
        if (standing != null) {
          if (stage.running.contains(standing)) {
            standing.kill(cause, Attempt.Charge.NEVER);
          }
          withdrawAlone(stage, standing, cause);
        }
        stage.withdrawRetracted(reader);
      }
    }
  }

  private void withdrawAlone(StageRun stage, Attempt attempt, String why) {
    if (!stage.running.contains(attempt)) {
      log.revoked(stage, attempt, why);
    }
    stage.withdraw(attempt);
  }

  /** Not recursive, since an iteration's lineage may be thousands of stages deep. */
  private NavigableMap<StageRun, Set<Task>> derivedFrom(Task origin, String cause) {
    NavigableMap<StageRun, Set<Task>> derived = new TreeMap<>();
    Set<Span> seen = new HashSet<>();
    List<Task> reached = new ArrayList<>(List.of(origin));
    for (int i = 0; i < reached.size(); i++) {
      for (Span span : reached.get(i).readers) {
        if (seen.add(span) && invalidate(span, cause)) {
          Set<Task> tasks = derived.computeIfAbsent(span.consumer, none -> new LinkedHashSet<>());
          for (Task reader : span.consumers) {
            if ((reader.standing != null || reader.retracted != null) && tasks.add(reader)) {
              reached.add(reader);
            }
          }
        }
      }
    }
    return derived;
  }

  /** Notes that a span's input changes, and says whether it has attempts to withdraw. */
  private boolean invalidate(Span span, String cause) {
    StageRun stage = span.consumer;
    span.version++;
    if (stage.hold.severed || (stage.hold.held && stage.isCheckpoint())) {
      stage.sever();
      return false;
    }
    if (span.committed != null && stage.hold.held) {
      failIrrevocable(stage, span.committed, cause);
      return false;
    }
    return span.standingConsumers > 0;
  }

  void failIrrevocable(StageRun stage, Task task, String cause) {
    log.failJob(
        stage.describe(task)
            + " has committed its output, which cannot be undone, but its input must be computed"
            + " again and may differ. "
            + cause);
  }
}
