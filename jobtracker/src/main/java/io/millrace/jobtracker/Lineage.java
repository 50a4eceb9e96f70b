package io.millrace.jobtracker;

import java.util.ArrayList;
import java.util.List;

/**
 * Keeps one rule: every standing attempt has read only standing attempts. A task that runs again
 * may write something else, so withdrawing an attempt withdraws all that was derived from it.
 */
final class Lineage {
  private final List<StageRun> stages;
  private final JobLog log;

  Lineage(List<StageRun> stages, JobLog log) {
    this.stages = stages;
    this.log = log;
  }

  /** Withdraws a standing attempt and its readers. The caller stops the attempt if it runs. */
  void withdraw(StageRun stage, Attempt attempt, String why) {
    if (!stage.outputs.isEmpty()) {
      withdrawReaders(stage, stage.describe(stage.taskOf(attempt)) + " was withdrawn: " + why);
    }
    withdrawAlone(stage, attempt, why);
  }

  private void withdrawAlone(StageRun stage, Attempt attempt, String why) {
    if (stage.succeeded.contains(attempt)) {
      log.revoked(stage, attempt, why);
    }
    stage.withdraw(attempt);
  }

  private void withdrawReaders(StageRun producer, String cause) {
    for (EdgeRun edge : producer.outputs) {
      StageRun reader = edge.consumer;
      reader.inputVersion++;
      if (reader.committed != null) {
        failIrrevocable(reader, reader.committed, cause);
      } else if (!reader.running.isEmpty() || !reader.succeeded.isEmpty()) {
        withdrawReaders(reader, cause);
        for (Attempt attempt : new ArrayList<>(reader.running)) {
          attempt.kill(cause, Attempt.Charge.NEVER);
          withdrawAlone(reader, attempt, cause);
        }
        for (Attempt attempt : new ArrayList<>(reader.succeeded)) {
          withdrawAlone(reader, attempt, cause);
        }
      }
    }
  }

  void failIrrevocable(StageRun stage, Task task, String cause) {
    log.failJob(
        stage.describe(task)
            + " has committed its output, which cannot be undone, but its input must be computed"
            + " again and may differ. "
            + cause);
  }

  /** Queues the finished tasks whose pages are gone although a consumer still needs them. */
  void recomputeMissingInput() {
    boolean changed = true;
    while (changed && log.failure() == null) {
      changed = false;
      for (int i = stages.size() - 1; i >= 0; i--) {
        for (EdgeRun edge : stages.get(i).inputs) {
          changed |= edge.consumer.needsInput() && recomputeMissing(edge);
        }
      }
    }
  }

  private boolean recomputeMissing(EdgeRun edge) {
    StageRun producer = edge.producer;
    if (edge.released) {
      edge.released = false;
      for (Attempt attempt : new ArrayList<>(producer.succeeded)) {
        withdraw(producer, attempt, "Its pages were released, and are needed again");
      }
      return true;
    }
    if (!edge.pipelined || producer.sites.lost().isEmpty()) {
      return false;
    }
    for (Attempt attempt : new ArrayList<>(producer.sites.lost())) {
      withdraw(
          producer,
          attempt,
          "Its pages were lost with tasktracker " + attempt.worker.description.id());
    }
    return true;
  }

  /**
   * Marks as released, and returns, the edges that are no longer needed. A materialized edge is
   * where recomputation stops, so it stays while a worker's loss could undo its consumers.
   */
  List<EdgeRun> releaseEdges() {
    List<EdgeRun> released = new ArrayList<>();
    boolean[] safe = new boolean[stages.size()];
    for (int i = stages.size() - 1; i >= 0; i--) {
      StageRun stage = stages.get(i);
      safe[i] = stage.isFinished();
      for (EdgeRun edge : stage.outputs) {
        safe[i] &= !edge.pipelined || safe[edge.consumer.index];
      }
      for (EdgeRun edge : stage.inputs) {
        boolean read = edge.pipelined ? stage.isFinished() : safe[i];
        if (read && edge.holdsPages && edge.producer.isFinished()) {
          edge.holdsPages = false;
          edge.released = true;
          released.add(edge);
        }
      }
    }
    return released;
  }
}
