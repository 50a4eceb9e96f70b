package io.millrace.jobtracker;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * Keeps one rule: every standing attempt has read only standing attempts. A task that runs again
 * may write something else, so withdrawing an attempt withdraws all that was derived from it. Only
 * a checkpoint that is held, or that cannot run again, stays as it is.
 */
final class Lineage {
  private final JobLog log;

  Lineage(JobLog log) {
    this.log = log;
  }

  /** Withdraws a standing attempt and its readers. The caller stops the attempt if it runs. */
  void withdraw(StageRun stage, Attempt attempt, String why) {
    Task task = stage.taskOf(attempt);
    if (!task.readers.isEmpty()) {
      String cause = stage.describe(task) + " was withdrawn: " + why;
      // Consumers go before their producers, so that none sees its input break off.
      for (Map.Entry<StageRun, Set<Attempt>> derived :
          derivedFrom(task, cause).descendingMap().entrySet()) {
        for (Attempt reader : derived.getValue()) {
          if (derived.getKey().running.contains(reader)) {
            reader.kill(cause, Attempt.Charge.NEVER);
          }
          withdrawAlone(derived.getKey(), reader, cause);
        }
      }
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

  private void withdrawAlone(StageRun stage, Attempt attempt, String why) {
    if (!stage.running.contains(attempt)) {
      log.revoked(stage, attempt, why);
    }
    stage.withdraw(attempt);
  }

  /** Not recursive, since an iteration's lineage may be thousands of stages deep. */
  private NavigableMap<StageRun, Set<Attempt>> derivedFrom(Task origin, String cause) {
    NavigableMap<StageRun, Set<Attempt>> derived = new TreeMap<>();
    Set<Span> seen = new HashSet<>();
    List<Task> reached = new ArrayList<>(List.of(origin));
    for (int i = 0; i < reached.size(); i++) {
      for (Span span : reached.get(i).readers) {
        if (seen.add(span) && invalidate(span, cause)) {
          Set<Attempt> attempts =
              derived.computeIfAbsent(span.consumer, none -> new LinkedHashSet<>());
          for (Task reader : span.consumers) {
            if (reader.standing != null && attempts.add(reader.standing)) {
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
      stage.hold.severed = true;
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
