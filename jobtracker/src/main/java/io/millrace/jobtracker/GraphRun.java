package io.millrace.jobtracker;

import static java.util.Objects.requireNonNull;

import io.millrace.core.graph.JobSpec;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.AttemptOutcome;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The stages of a live job, and what the end of each attempt means for them. */
final class GraphRun {
  /** How often a task may lose its worker for free. A task that crashes workers must fail too. */
  static final int FREE_INTERRUPTIONS = 3;

  /** How many more times than it may fail a task is run again because consumers cannot read it. */
  static final int EXTRA_OUTPUT_LOSSES = 3;

  final StageTable stages;
  final JobLog log = new JobLog();
  final Demand demand;
  private final Lineage lineage = new Lineage(log);
  private final Retention retention;
  private final LongSupplier clock;

  GraphRun(JobSpec job, WorkerPool pool, LongSupplier clock, Effects effects) {
    this.clock = clock;
    stages = new StageTable(job, pool, effects);
    demand = new Demand(stages, lineage, log);
    retention = new Retention(stages);
    stages.add(job.graph().asExtension());
  }

  /** Whether no task runs or has yet to, once settled. */
  boolean isIdle() {
    return stages.open.isEmpty();
  }

  /** Draws the consequences of an event, and returns what to tell all the job's workers. */
  List<Command> settle() {
    NavigableSet<StageRun> changed = new TreeSet<>();
    demand.settle(changed);
    if (log.failure() != null) {
      return List.of();
    }
    for (StageRun stage : stages.open) {
      stage.grantCommits();
    }
    demand.settle(changed);
    return retention.settle(changed);
  }

  void attemptEnded(Attempt attempt, Report.Ended report) {
    Attempt.Stop stop = attempt.stop();
    if (report instanceof Report.Succeeded success) {
      succeeded(attempt, success);
    } else if (report instanceof Report.Failed failure && failure.fatal() && matters(attempt)) {
      failed(attempt, failure.diagnostics(), true);
    } else if (report instanceof Report.Failed failure
        && (stop == null || stop.charge() != Attempt.Charge.NEVER)) {
      failed(attempt, failure.diagnostics(), false);
    } else if (stop != null) {
      stopped(attempt, stop);
    } else if (report instanceof Report.InputLost loss) {
      inputLost(attempt, loss);
    } else {
      interrupted(attempt, "Its tasktracker stopped it");
    }
  }

  /** Nothing that befalls a released task that nobody needs can fail the job. */
  private boolean matters(Attempt attempt) {
    return stageOf(attempt).hold.held || stageOf(attempt).taskOf(attempt).needed;
  }

  /** The attempt's worker is gone. */
  void attemptLost(Attempt attempt, String cause) {
    stageOf(attempt).taskOf(attempt).mayHaveCommitted |= attempt.holdsCommit;
    interrupted(attempt, cause);
  }

  void workerLost(LiveWorker worker) {
    for (StageRun stage : stages.known()) {
      stage.sites.workerLost(worker);
      demand.pagesLost(stage);
      stage.feed.unsubscribe(worker);
    }
  }

  void kill(Attempt attempt, String reason, Attempt.Charge charge) {
    lineage.kill(stageOf(attempt), attempt, reason, charge);
  }

  /** Kills consumers before their producers, so that none sees its input break off. */
  void killAll(String reason) {
    for (StageRun stage : stages.open.descendingSet()) {
      for (Attempt attempt : new ArrayList<>(stage.running)) {
        attempt.kill(reason, Attempt.Charge.NEVER);
        stage.withdraw(attempt);
      }
    }
  }

  /** Kills a consumer whose producers still run, and says whether there was one. */
  boolean yieldSlot() {
    for (StageRun stage : stages.open.descendingSet()) {
      if (!stage.runningEarly.isEmpty()) {
        kill(
            stage.runningEarly.iterator().next(),
            "It gave its slot to a task that need not wait for input",
            Attempt.Charge.NEVER);
        return true;
      }
    }
    return false;
  }

  private void succeeded(Attempt attempt, Report.Succeeded report) {
    StageRun stage = stageOf(attempt);
    Task task = stage.taskOf(attempt);
    if (attempt.holdsCommit) {
      task.mayHaveCommitted = true;
      for (Span span : task.sources) {
        span.committed = task;
      }
    }
    if (!stage.running.contains(attempt)) {
      Attempt.Stop stop = requireNonNull(attempt.stop());
      if (attempt.holdsCommit && stage.hold.held && attempt.inputVersion != task.inputVersion()) {
        lineage.failIrrevocable(stage, task, stop.reason());
      }
      stopped(attempt, stop);
    } else if (task.readiness() != Readiness.READY) {
      failed(attempt, "It reported success before its producers had finished", true);
    } else {
      attempt.progress =
          new Report.Progress(attempt.id, 1, report.status(), List.copyOf(report.counters()));
      stage.succeed(attempt, report.result(), clock.getAsLong());
      log.ended(stage, attempt, AttemptOutcome.Result.SUCCEEDED, "", clock.getAsLong());
    }
  }

  private void inputLost(Attempt reader, Report.InputLost report) {
    Attempt source = standingProducer(stageOf(reader), report.producer());
    if (source == null) {
      // Nothing can be recomputed, so only the reader's own limit can end this.
      failed(reader, report.diagnostics(), false);
      return;
    }
    StageRun stage = stageOf(source);
    Task task = stage.taskOf(source);
    if (stage.hold.severed) {
      String loss =
          "The materialized output of "
              + stage.describe(task)
              + " is unreadable, and cannot be computed again because its input is no longer kept. ";
      failed(reader, loss + report.diagnostics(), false);
      return;
    }
    killed(reader, report.diagnostics());
    if (++task.outputLosses - EXTRA_OUTPUT_LOSSES > stage.policy.maxAttempts()) {
      log.failJob(
          "The output of "
              + stage.describe(task)
              + " was unreadable "
              + task.outputLosses
              + " times. The last time: "
              + report.diagnostics());
      return;
    }
    String why = "Its pages are unreadable: " + report.diagnostics();
    boolean runs = stage.running.contains(source);
    lineage.withdraw(stage, source, why);
    if (runs) {
      // It may be failing at this moment, with the report still on its way.
      source.kill(why, Attempt.Charge.IF_IT_FAILS);
    }
  }

  private static @Nullable Attempt standingProducer(StageRun reader, AttemptId id) {
    for (OutputRun input : reader.inputs) {
      List<Task> tasks = input.producer.tasks;
      if (input.producer.index == id.stage() && id.task() >= 0 && id.task() < tasks.size()) {
        Attempt current = tasks.get(id.task()).current();
        return current != null && current.id.equals(id) ? current : null;
      }
    }
    return null;
  }

  private void interrupted(Attempt attempt, String cause) {
    if (++stageOf(attempt).taskOf(attempt).interruptions > FREE_INTERRUPTIONS) {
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
    StageRun stage = stageOf(attempt);
    log.ended(stage, attempt, AttemptOutcome.Result.KILLED, why, clock.getAsLong());
    withdrawIfRunning(attempt, why);
    stage.requeue(stage.taskOf(attempt));
  }

  private void failed(Attempt attempt, String diagnostics, boolean fatal) {
    StageRun stage = stageOf(attempt);
    Task task = stage.taskOf(attempt);
    log.ended(stage, attempt, AttemptOutcome.Result.FAILED, diagnostics, clock.getAsLong());
    withdrawIfRunning(attempt, "It failed");
    task.failures.add(diagnostics);
    int failures = task.failures.size();
    if (!matters(attempt) || (!fatal && failures < stage.policy.maxAttempts())) {
      stage.requeue(task);
    } else if (!stage.giveUp(attempt, clock.getAsLong()) || fatal) {
      String how =
          fatal
              ? " failed and cannot be tried again: "
              : failures == 1 ? " failed: " : " failed " + failures + " times. The last attempt: ";
      log.failJob(stage.describe(task) + how + diagnostics);
    }
  }

  private void withdrawIfRunning(Attempt attempt, String why) {
    if (stageOf(attempt).running.contains(attempt)) {
      lineage.withdraw(stageOf(attempt), attempt, why);
    }
  }

  StageRun stageOf(Attempt attempt) {
    return stages.get(attempt.id.stage());
  }
}
