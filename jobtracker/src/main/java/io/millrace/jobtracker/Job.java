package io.millrace.jobtracker;

import static java.util.Objects.requireNonNull;

import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Payload;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.AttemptOutcome;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Counter;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.TaskStatus;
import io.millrace.jobtracker.journal.Phase;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A live job: runs the step or the stages that its phase calls for, and moves on when it may. */
final class Job implements JobView {
  final JobSpec spec;
  final WorkerPool pool;
  final GraphRun graph;
  final JobFootprint footprint;
  final Growth growth;
  final Dispatch dispatch;
  final JobPhases phases;
  final long startMillis;

  /** The directories that no other live job may write. */
  List<String> outputs;

  private final Surroundings world;
  private long finishMillis;
  private boolean waitsForWorkers = true;
  private boolean toldToClose;

  /** It has no stages yet. */
  Job(JobSpec spec, WorkerPool pool, long startMillis) {
    this.spec = spec;
    this.pool = pool;
    this.world = pool.world;
    this.startMillis = startMillis;
    this.outputs = spec.outputs();
    this.graph = new GraphRun(spec, pool);
    this.footprint = new JobFootprint(this, world);
    this.growth = new Growth(graph, footprint);
    this.dispatch = new Dispatch(this, world);
    this.phases = new JobPhases(() -> world.ledger().changed(this));
  }

  /** Moves on as far as the last event allows. Launches nothing. */
  void advance() {
    if (runsStages()) {
      advanceStages();
    }
    if (isIn(Phase.STOPPING) && footprint.isIdle()) {
      // The abort also removes the files that the client of a growing job has made.
      boolean aborts = phases.setupStarted() || (spec.growing() && pool.hasWorkers());
      phases.enter(aborts ? Phase.ABORT : Phase.CLOSING);
    }
    if ((isIn(Phase.CONFIRM) || isIn(Phase.ABORT)) && !waitsForWorkers && !pool.hasWorkers()) {
      phases.closeUntidily(
          "No tasktracker was left to abort the job, so temporary output may remain.");
    }
    closeIfDue();
    if (isIn(Phase.CLOSING) && footprint.isClosedEverywhere()) {
      end();
    }
  }

  private void advanceStages() {
    for (Command command : graph.settle()) {
      footprint.broadcast(command);
    }
    String cause = graph.log.failure();
    if (cause != null) {
      stop(JobStatus.State.FAILED, cause);
      return;
    }
    growth.answerWaits();
    if (graph.isIdle() && !growth.mayGrow()) {
      phases.enter(Phase.COMMIT);
    }
  }

  boolean runsStages() {
    return isIn(Phase.STAGES);
  }

  boolean hasStepDue() {
    return footprint.isIdle() && phases.step() != null;
  }

  void launchStep(LiveWorker worker) {
    int stage = requireNonNull(phases.step());
    Attempt step = footprint.newAttempt(stage, 0, phases.startStep(), worker);
    if (spec.growing()) {
      worker.send(new Command.ListHeld(spec.id(), growth.heldPrograms()));
    }
    worker.launch(
        step, isIn(Phase.COMMIT) ? graph.stages.joinedResults() : Payload.EMPTY, List.of());
  }

  void publishNews() {
    if (runsStages()) {
      graph.stages.publishNews();
    }
  }

  void commitRequested(Attempt attempt, boolean replaceable) {
    if (!attempt.id.isLifecycle()) {
      graph.promoteIfTwin(attempt);
      graph.stageOf(attempt).requestCommit(attempt, replaceable);
    } else if (attempt.stop() == null) {
      attempt.grantCommit();
    }
  }

  void attemptEnded(Attempt attempt, Report.Ended report) {
    if (!release(attempt)) {
      return;
    }
    if (!attempt.id.isLifecycle()) {
      graph.endings.reported(attempt, report);
    } else if (report instanceof Report.Succeeded) {
      phases.stepSucceeded();
    } else if (report instanceof Report.Failed failed) {
      phases.stepFailed(failed.diagnostics());
    } else {
      phases.stepLost("Its tasktracker stopped it");
    }
  }

  void workerLost(LiveWorker worker, String cause) {
    footprint.leave(worker);
    for (Attempt attempt : worker.attempts()) {
      if (attempt.job != this || !release(attempt)) {
        continue;
      }
      if (attempt.id.isLifecycle()) {
        phases.stepLost(cause);
      } else {
        graph.endings.lost(attempt, cause);
      }
    }
    graph.workerLost(worker);
  }

  /** Frees an attempt's slot, and says whether its end still matters to the job. */
  private boolean release(Attempt attempt) {
    footprint.release(attempt);
    closeIfDue();
    return !hasEnded();
  }

  void kill(String reason) {
    stop(JobStatus.State.KILLED, reason);
  }

  boolean kill(AttemptId id, boolean countAsFailure) {
    Attempt attempt = footprint.attempt(id);
    if (attempt == null || id.isLifecycle()) {
      return false;
    }
    Attempt.Charge charge = countAsFailure ? Attempt.Charge.ALWAYS : Attempt.Charge.NEVER;
    graph.kill(attempt, "A client stopped it", charge);
    return true;
  }

  void failFromOutside(String reason) {
    waitsForWorkers = false;
    stop(JobStatus.State.FAILED, reason);
  }

  private void stop(JobStatus.State state, String cause) {
    if (phases.stop(state, cause)) {
      String reason = "The job is being stopped";
      graph.killAll(reason);
      footprint.killAll(reason);
    }
  }

  /** Ends now and without an abort, relying on nothing that is known about the stages. */
  void abandon(String cause) {
    phases.abandon(cause);
    footprint.killAll(cause);
    end();
    closeIfDue();
  }

  private void closeIfDue() {
    if (!toldToClose && (isIn(Phase.CLOSING) || hasEnded()) && footprint.isIdle()) {
      toldToClose = true;
      footprint.broadcast(new Command.CloseJob(spec.id()));
    }
  }

  private void end() {
    phases.enter(Phase.ENDED);
    finishMillis = world.now();
    growth.dismissWaits();
  }

  private boolean isIn(Phase phase) {
    return phases.phase() == phase;
  }

  boolean isEnding() {
    return phases.phase().compareTo(Phase.STAGES) > 0;
  }

  boolean hasEnded() {
    return isIn(Phase.ENDED);
  }

  @Override
  public JobStatus status() {
    return new JobStatus(
        spec.id(),
        spec.name(),
        hasEnded() ? phases.verdict() : JobStatus.State.RUNNING,
        startMillis,
        finishMillis,
        graph.stages.statuses(),
        hasEnded() ? phases.failure() : "");
  }

  @Override
  public int stageCount() {
    return graph.stages.count();
  }

  @Override
  public List<TaskStatus> tasksOf(int stage) {
    List<TaskStatus> tasks = new ArrayList<>();
    StageRun known = graph.stages.find(stage);
    for (Task task : known == null ? List.<Task>of() : known.tasks) {
      tasks.add(task.status(hasEnded()));
    }
    return Collections.unmodifiableList(tasks);
  }

  @Override
  public List<AttemptOutcome> allOutcomes() {
    return graph.log.outcomes();
  }

  @Override
  public List<Counter> forgottenCounters() {
    return graph.stages.forgottenCounters;
  }
}
