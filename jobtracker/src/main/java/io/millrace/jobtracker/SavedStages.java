package io.millrace.jobtracker;

import io.millrace.core.graph.TaskInput;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.TaskStatus;
import io.millrace.jobtracker.journal.Entry;
import io.millrace.jobtracker.journal.StoredJob;
import java.util.ArrayList;
import java.util.List;

/** Stages and tasks as entries of the journal, and back. Attempts that run are left out. */
final class SavedStages {
  private SavedStages() {}

  static Entry.StageAdded definitionOf(StageRun stage) {
    List<TaskInput> inputs = new ArrayList<>();
    stage.tasks.forEach(task -> inputs.add(task.input));
    return new Entry.StageAdded(stage.table.job, stage.name, stage.wiring, inputs);
  }

  static Entry.StageState stateOf(StageRun stage) {
    StageHold hold = stage.hold;
    return new Entry.StageState(
        stage.table.job,
        stage.index,
        stage.counts.status(0),
        hold.held,
        hold.finishedOnce,
        hold.severed);
  }

  static Entry.TaskState stateOf(StageRun stage, Task task) {
    boolean complete = task.supply == Task.Supply.COMPLETE;
    Attempt counting = complete ? task.latest : task.retracted;
    Entry.Yield given;
    if (complete) {
      given = task.standing != null ? Entry.Yield.SUCCEEDED : Entry.Yield.SKIPPED;
    } else {
      given = counting != null ? Entry.Yield.RETRACTED : Entry.Yield.NOTHING;
    }
    int number = counting == null ? task.nextNumber - 1 : counting.id.number();
    return new Entry.TaskState(
        new AttemptId(stage.table.job, stage.index, task.index, number),
        given,
        counting == null ? Report.Succeeded.NO_DIGEST : counting.digest,
        counting == null ? "" : counting.progress.status(),
        task.startMillis,
        task.finishMillis,
        task.lastCounters,
        task.result,
        List.copyOf(task.failures),
        task.committers,
        task.committedForGood);
  }

  /** Stages come in order, so its producers are there unless they are forgotten. */
  static void restore(StoredJob.StoredStage stored, Job job) {
    Entry.StageAdded definition = stored.definition();
    Entry.StageState state = stored.state();
    if (definition == null) {
      job.graph.stages.addForgotten(state.status());
      return;
    }
    StageRun stage =
        job.graph.stages.add(definition.name(), definition.tasks(), definition.wiring());
    stage.counts.restore(state.status());
    stage.hold.finishedOnce = state.finishedOnce();
    stage.hold.severed |= state.severed();
    LiveWorker former = LiveWorker.beforeRestart(job.pool);
    for (Entry.TaskState task : stored.tasks()) {
      restore(task, stage, new Attempt(task.attempt(), job, former, task.startMillis()));
    }
    stage.sites.workerLost(former);
    if (!state.held()) {
      job.graph.stages.release(stage);
    }
  }

  private static void restore(Entry.TaskState saved, StageRun stage, Attempt attempt) {
    Task task = stage.taskOf(attempt);
    attempt.digest = saved.digest();
    attempt.progress = new Report.Progress(attempt.id, 1, saved.status(), saved.counters());
    if (saved.yield() == Entry.Yield.SKIPPED) {
      task.state = TaskStatus.State.FAILED;
      task.latest = attempt;
      stage.skip(attempt);
    } else if (saved.yield() != Entry.Yield.NOTHING) {
      stage.stand(attempt);
      stage.succeed(attempt, saved.result());
      if (saved.yield() == Entry.Yield.RETRACTED) {
        stage.retract(attempt);
      }
    }
    task.nextNumber = attempt.id.number() + 1;
    task.startMillis = saved.startMillis();
    task.finishMillis = saved.finishMillis();
    task.lastCounters = saved.counters();
    task.failures.addAll(saved.failures());
    task.committers = saved.committers();
    task.mayHaveCommitted = !saved.committers().isEmpty();
    if (saved.committedForGood()) {
      task.commitForGood();
    }
  }
}
