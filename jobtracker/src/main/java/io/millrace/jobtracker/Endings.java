package io.millrace.jobtracker;

import static java.util.Objects.requireNonNull;

import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.AttemptOutcome;
import io.millrace.core.tracker.Report;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Judges how each attempt of a job's stages ends, and who is to blame. */
final class Endings {
  /** How often a task may lose its worker for free. A task that crashes workers must fail too. */
  static final int FREE_INTERRUPTIONS = 3;

  /** How many more times than it may fail a task is run again because consumers cannot read it. */
  static final int EXTRA_OUTPUT_LOSSES = 3;

  private final GraphRun graph;
  private final JobLog log;
  private final Lineage lineage;
  private final Exclusions exclusions;

  Endings(GraphRun graph) {
    this.graph = graph;
    this.log = graph.log;
    this.lineage = graph.lineage;
    this.exclusions = graph.exclusions;
  }

  void reported(Attempt attempt, Report.Ended report) {
    StageRun stage = graph.stageOf(attempt);
    Attempt.Stop stop = attempt.stop();
    if (report instanceof Report.Succeeded success) {
      graph.promoteIfTwin(attempt);
      succeeded(stage, attempt, success);
    } else if (report instanceof Report.Failed failure && failure.fatal() && matters(attempt)) {
      failed(attempt, failure.diagnostics(), true);
    } else if (report instanceof Report.Failed failure
        && (stop == null || stop.charge() != Attempt.Charge.NEVER)) {
      exclusions.failedOn(attempt.worker);
      stage.taskOf(attempt).avoided = attempt.worker;
      failed(attempt, failure.diagnostics(), false);
    } else if (stop != null) {
      stopped(attempt, stop);
    } else if (report instanceof Report.InputLost loss) {
      inputLost(attempt, loss);
    } else {
      interrupted(attempt, "Its tasktracker stopped it");
    }
  }

  /** The attempt's worker is gone. */
  void lost(Attempt attempt, String cause) {
    graph.stageOf(attempt).taskOf(attempt).mayHaveCommitted |= attempt.holdsCommit;
    interrupted(attempt, cause);
  }

  /** Nothing that befalls a released task that nobody needs can fail the job. */
  private boolean matters(Attempt attempt) {
    StageRun stage = graph.stageOf(attempt);
    return stage.hold.held || stage.taskOf(attempt).needed;
  }

  private void succeeded(StageRun stage, Attempt attempt, Report.Succeeded report) {
    Task task = stage.taskOf(attempt);
    boolean irrevocable = attempt.holdsCommit && !attempt.replaceable;
    task.mayHaveCommitted |= attempt.holdsCommit;
    if (irrevocable) {
      task.commitForGood();
    }
    if (!stage.running.contains(attempt)) {
      Attempt.Stop stop = requireNonNull(attempt.stop());
      if (irrevocable && stage.hold.held && attempt.inputVersion != task.inputVersion()) {
        lineage.failIrrevocable(stage, task, stop.reason());
      }
      stopped(attempt, stop);
    } else if (task.hasRunningProducer()) {
      failed(attempt, "It reported success before its producers had finished", true);
    } else {
      attempt.progress =
          new Report.Progress(attempt.id, 1, report.status(), List.copyOf(report.counters()));
      attempt.digest = report.digest();
      lineage.compare(stage, task, attempt.digest);
      exclusions.succeededOn(attempt.worker);
      stage.succeed(attempt, report.result());
      log.ended(stage, attempt, AttemptOutcome.Result.SUCCEEDED, "");
    }
  }

  private void inputLost(Attempt reader, Report.InputLost report) {
    Task task = producerOf(graph.stageOf(reader), report.producer());
    Attempt source = task == null ? null : task.current();
    if (task == null) {
      // Nothing can be recomputed, so only the reader's own limit can end this.
      failed(reader, report.diagnostics(), false);
    } else if (source == null || !source.id.equals(report.producer())) {
      // The loss was known, and the reader was left to try its luck.
      killed(reader, report.diagnostics());
    } else if (doubts(reader, source)) {
      source.accuser = reader.worker;
      exclusions.suspect(reader.worker);
      graph.stageOf(reader).taskOf(reader).avoided = reader.worker;
      killed(reader, report.diagnostics());
    } else {
      sourceLost(reader, source, report.diagnostics());
    }
  }

  /** Whether the fault may be the reader's, so that another worker should try before a rerun. */
  private boolean doubts(Attempt reader, Attempt source) {
    if (source.accuser != null || !exclusions.hasOtherThan(reader.worker)) {
      return false;
    }
    return !graph.stageOf(source).keepsPagesOnWorkers()
        || (!source.worker.isLost() && exclusions.accusesSeveral(reader.worker, source.worker));
  }

  private void sourceLost(Attempt reader, Attempt source, String diagnostics) {
    StageRun stage = graph.stageOf(source);
    Task task = stage.taskOf(source);
    if (stage.hold.severed) {
      String loss =
          "The materialized output of "
              + stage.describe(task)
              + " is unreadable, and cannot be computed again because its input is no longer kept. ";
      failed(reader, loss + diagnostics, false);
      return;
    }
    killed(reader, diagnostics);
    boolean onWorker = stage.keepsPagesOnWorkers();
    task.outputLosses += onWorker && source.worker.isLost() ? 0 : 1;
    if (task.outputLosses - EXTRA_OUTPUT_LOSSES > stage.policy.maxAttempts()) {
      log.failJob(
          "The output of "
              + stage.describe(task)
              + " was unreadable "
              + task.outputLosses
              + " times. The last time: "
              + diagnostics);
      return;
    }
    if (source.accuser != null && source.accuser != reader.worker) {
      exclusions.acquit(source.accuser);
    }
    String why = "Its pages are unreadable: " + diagnostics;
    if (stage.running.contains(source)) {
      lineage.withdraw(stage, source, why);
      // It may be failing at this moment, with the report still on its way.
      source.kill(why, Attempt.Charge.IF_IT_FAILS);
      return;
    }
    lineage.recompute(stage, source, why);
    if (onWorker) {
      exclusions.suspect(source.worker);
      if (exclusions.excludes(source.worker)) {
        graph.giveUpPagesOn(source.worker);
      }
    }
  }

  /** The task of an attempt that has been launched, and whose stage the reader reads. */
  private static @Nullable Task producerOf(StageRun reader, AttemptId id) {
    for (OutputRun input : reader.inputs) {
      List<Task> tasks = input.producer.tasks;
      if (input.producer.index == id.stage() && id.task() >= 0 && id.task() < tasks.size()) {
        Task task = tasks.get(id.task());
        return id.number() < task.nextNumber ? task : null;
      }
    }
    return null;
  }

  private void interrupted(Attempt attempt, String cause) {
    Task task = graph.stageOf(attempt).taskOf(attempt);
    if (!attempt.spare && ++task.interruptions > FREE_INTERRUPTIONS) {
      failed(attempt, cause, false);
    } else {
      killed(attempt, cause);
    }
  }

  private void stopped(Attempt attempt, Attempt.Stop stop) {
    if (stop.charge() == Attempt.Charge.ALWAYS) {
      failed(attempt, stop.reason(), false);
    } else {
      killed(attempt, stop.reason());
    }
  }

  private void killed(Attempt attempt, String why) {
    StageRun stage = graph.stageOf(attempt);
    log.ended(stage, attempt, AttemptOutcome.Result.KILLED, why);
    if (leavesTaskIdle(stage, attempt, why)) {
      stage.requeue(stage.taskOf(attempt));
    }
  }

  private void failed(Attempt attempt, String diagnostics, boolean fatal) {
    StageRun stage = graph.stageOf(attempt);
    Task task = stage.taskOf(attempt);
    log.ended(stage, attempt, AttemptOutcome.Result.FAILED, diagnostics);
    task.failures.add(diagnostics);
    int failures = task.failures.size();
    boolean idle = leavesTaskIdle(stage, attempt, "It failed");
    if (fatal) {
      log.failJob(stage.describe(task) + " failed and cannot be tried again: " + diagnostics);
    }
    if (!idle) {
      return;
    } else if (!matters(attempt) || (!fatal && failures < stage.policy.maxAttempts())) {
      stage.requeue(task);
    } else if (stage.giveUp(task)) {
      lineage.compare(stage, task, Report.Succeeded.NO_DIGEST);
      stage.skip(attempt);
    } else {
      String how =
          failures == 1 ? " failed: " : " failed " + failures + " times. The last attempt: ";
      log.failJob(stage.describe(task) + how + diagnostics);
    }
  }

  /** Takes an attempt that did not succeed off its task, and says whether no other carries on. */
  private boolean leavesTaskIdle(StageRun stage, Attempt attempt, String why) {
    Task task = stage.taskOf(attempt);
    if (task.twin != null && task.standing == attempt) {
      graph.replace(attempt, task.twin, why);
    }
    if (attempt.spare) {
      stage.setSpare(attempt, false);
      return false;
    } else if (stage.running.contains(attempt)) {
      lineage.withdraw(stage, attempt, why);
    }
    return true;
  }
}
