package io.millrace.jobtracker;

import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Payload;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.AttemptOutcome;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Counter;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.TaskStatus;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A live job's way from setup through its stages to commit or abort. */
final class Job implements JobView {
  private enum Phase {
    SETUP,
    STAGES,
    COMMIT,
    /** Waits for killed attempts to end. */
    STOPPING,
    ABORT,
    /** Waits for workers to drop the job's files. */
    CLOSING,
    ENDED
  }

  final JobSpec spec;
  final WorkerPool pool;
  final GraphRun graph;
  final JobFootprint footprint = new JobFootprint(this);
  final Growth growth;

  /** The directories that no other live job may write. */
  List<String> outputs;

  private final LongSupplier clock;
  private final long startMillis;
  private Phase phase = Phase.SETUP;
  private JobStatus.State verdict = JobStatus.State.SUCCEEDED;
  private String failure = "";
  private long finishMillis;
  private boolean setupStarted;
  private boolean waitsForWorkers = true;

  Job(JobSpec spec, WorkerPool pool, LongSupplier clock, Effects effects) {
    this.spec = spec;
    this.pool = pool;
    this.clock = clock;
    this.graph = new GraphRun(spec, pool, clock, effects);
    this.growth = new Growth(graph, footprint);
    this.outputs = spec.outputs();
    this.startMillis = clock.getAsLong();
  }

  /** Moves on as far as the last event allows. Launches nothing. */
  void advance() {
    if (phase == Phase.STAGES) {
      for (Command command : graph.settle()) {
        footprint.broadcast(command);
      }
      String cause = graph.log.failure();
      if (cause != null) {
        stop(JobStatus.State.FAILED, cause);
      } else {
        growth.answerWaits();
        phase = graph.isIdle() && !growth.mayGrow() ? Phase.COMMIT : phase;
      }
    }
    if (phase == Phase.STOPPING && footprint.isIdle()) {
      // The abort also removes the files that the client of a growing job has made.
      if (setupStarted || (spec.growing() && pool.hasWorkers())) {
        phase = Phase.ABORT;
      } else {
        close();
      }
    }
    if (phase == Phase.ABORT && !waitsForWorkers && !pool.hasWorkers()) {
      failure += "\nNo tasktracker was left to abort the job, so temporary output may remain.";
      close();
    }
    if (phase == Phase.CLOSING && footprint.isClosedEverywhere()) {
      end();
    }
  }

  boolean hasWork(Readiness readiness) {
    if (phase != Phase.STAGES) {
      boolean step = phase == Phase.SETUP || phase == Phase.COMMIT || phase == Phase.ABORT;
      return step && footprint.isIdle() && readiness == Readiness.READY;
    }
    if (footprint.slots() < spec.maxRunningAttempts()) {
      for (StageRun stage : graph.stages.open) {
        if (stage.pending(readiness).size() > 0) {
          return true;
        }
      }
    }
    return false;
  }

  /** Needs work and a free slot. Returns false if every task would rather wait for another. */
  boolean launchOne(Readiness readiness) {
    long now = clock.getAsLong();
    if (phase != Phase.STAGES) {
      setupStarted = true;
      AttemptId id = new AttemptId(spec.id(), lifecycleStage(), 0, 0);
      Attempt step = footprint.newAttempt(id, footprint.freeWorker(), now);
      if (spec.growing()) {
        step.worker.send(new Command.ListHeld(spec.id(), growth.heldPrograms()));
      }
      step.worker.launch(step, Payload.EMPTY);
      return true;
    }
    for (StageRun stage : graph.stages.open) {
      PendingTasks pending = stage.pending(readiness);
      Placement.Choice choice = pending.size() > 0 ? stage.placement.choose(pending, now) : null;
      if (choice != null) {
        Task task = choice.task();
        AttemptId id = new AttemptId(spec.id(), stage.index, task.index, task.nextAttemptNumber());
        Attempt attempt = footprint.newAttempt(id, choice.worker(), now);
        stage.start(task, attempt);
        attempt.worker.launch(attempt, task.input.payload());
        return true;
      }
    }
    return false;
  }

  private int lifecycleStage() {
    if (phase == Phase.ABORT) {
      return verdict == JobStatus.State.KILLED
          ? AttemptId.ABORT_KILLED_STAGE
          : AttemptId.ABORT_FAILED_STAGE;
    }
    return phase == Phase.SETUP ? AttemptId.SETUP_STAGE : AttemptId.COMMIT_STAGE;
  }

  void publishNews() {
    if (phase == Phase.STAGES) {
      graph.stages.publishNews();
    }
  }

  void commitRequested(Attempt attempt) {
    if (!attempt.id.isLifecycle()) {
      graph.stageOf(attempt).requestCommit(attempt);
    } else if (attempt.stop() == null) {
      attempt.grantCommit();
    }
  }

  void attemptEnded(Attempt attempt, Report.Ended report) {
    if (!release(attempt)) {
      return;
    }
    if (!attempt.id.isLifecycle()) {
      graph.attemptEnded(attempt, report);
    } else if (report instanceof Report.Succeeded) {
      stepEnded(null);
    } else {
      stepEnded(report instanceof Report.Failed failed ? failed.diagnostics() : "It was stopped");
    }
  }

  void workerLost(LiveWorker worker, String cause) {
    footprint.leave(worker);
    for (Attempt attempt : worker.attempts()) {
      if (attempt.job != this || !release(attempt)) {
        continue;
      }
      if (!attempt.id.isLifecycle()) {
        graph.attemptLost(attempt, cause);
      } else if (phase == Phase.COMMIT) {
        stop(JobStatus.State.FAILED, "The outcome of the job's commit is unknown. " + cause);
      } else {
        stepEnded(cause);
      }
    }
    graph.workerLost(worker);
  }

  /** Frees an attempt's slot, and says whether its end still matters to the job. */
  private boolean release(Attempt attempt) {
    footprint.release(attempt);
    closeIfAbandonedAndIdle();
    return phase != Phase.ENDED;
  }

  private void stepEnded(@Nullable String problem) {
    if (phase == Phase.ABORT) {
      failure += problem == null ? "" : "\nThe job's abort failed too: " + problem;
      close();
    } else if (problem != null) {
      String step = phase == Phase.SETUP ? "setup" : "commit";
      stop(JobStatus.State.FAILED, "The job's " + step + " failed: " + problem);
    } else if (phase == Phase.SETUP) {
      phase = Phase.STAGES;
    } else if (phase == Phase.COMMIT) {
      close();
    }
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

  /** The first cause wins, and a commit that has begun decides for itself. */
  private void stop(JobStatus.State state, String cause) {
    if (phase.compareTo(Phase.COMMIT) <= 0 && !isCommitting()) {
      phase = Phase.STOPPING;
      verdict = state;
      failure = cause;
      String reason = "The job is being stopped";
      graph.killAll(reason);
      footprint.killAll(reason);
    }
  }

  /** Ends now and without an abort, relying on nothing that is known about the stages. */
  void abandon(String cause) {
    if (phase.compareTo(Phase.COMMIT) <= 0) {
      verdict = JobStatus.State.FAILED;
      failure = isCommitting() ? "The outcome of the job's commit is unknown. " + cause : cause;
    }
    boolean closing = phase == Phase.CLOSING;
    footprint.killAll(cause);
    end();
    if (!closing) {
      closeIfAbandonedAndIdle();
    }
  }

  private void closeIfAbandonedAndIdle() {
    if (phase == Phase.ENDED && footprint.isIdle()) {
      footprint.broadcast(new Command.CloseJob(spec.id()));
    }
  }

  private boolean isCommitting() {
    return phase == Phase.COMMIT && !footprint.isIdle();
  }

  private void close() {
    phase = Phase.CLOSING;
    footprint.broadcast(new Command.CloseJob(spec.id()));
  }

  private void end() {
    phase = Phase.ENDED;
    finishMillis = clock.getAsLong();
    growth.jobEnded();
  }

  boolean isEnding() {
    return phase.compareTo(Phase.STAGES) > 0;
  }

  boolean hasEnded() {
    return phase == Phase.ENDED;
  }

  @Override
  public JobStatus status() {
    return new JobStatus(
        spec.id(),
        spec.name(),
        hasEnded() ? verdict : JobStatus.State.RUNNING,
        startMillis,
        finishMillis,
        graph.stages.statuses(),
        hasEnded() ? failure : "");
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
    return graph.stages.forgottenCounters();
  }
}
