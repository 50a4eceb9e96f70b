package io.millrace.jobtracker;

import static java.util.Objects.requireNonNull;

import io.millrace.core.graph.JobSpec;
import io.millrace.core.tracker.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/** The stages of a live job, and the parts that decide about them. */
final class GraphRun {
  final StageTable stages;
  final JobLog log;
  final Lineage lineage;
  final Demand demand;
  final Exclusions exclusions;
  final Endings endings;

  private final Retention retention;

  GraphRun(JobSpec job, WorkerPool pool) {
    stages = new StageTable(job, pool);
    log = new JobLog(job.growing(), pool.world);
    lineage = new Lineage(log);
    demand = new Demand(stages, lineage, log);
    exclusions = new Exclusions(pool);
    endings = new Endings(this);
    retention = new Retention(stages);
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

  void workerLost(LiveWorker worker) {
    giveUpPagesOn(worker);
    exclusions.forget(worker);
    for (StageRun stage : stages.known()) {
      stage.feed.unsubscribe(worker);
    }
  }

  void giveUpPagesOn(LiveWorker worker) {
    for (StageRun stage : stages.known()) {
      stage.sites.workerLost(worker);
      demand.pagesLost(stage);
    }
  }

  /** Whether a stage that has yet to finish reads pages that lie with this worker. */
  boolean needsPagesOn(LiveWorker worker) {
    for (StageRun stage : stages.open) {
      for (OutputRun input : stage.inputs) {
        if (input.pipelined && input.producer.sites.hasAnyOn(worker)) {
          return true;
        }
      }
    }
    return false;
  }

  /** A twin that is first to finish its work takes its task over. */
  void promoteIfTwin(Attempt attempt) {
    Task task = stageOf(attempt).taskOf(attempt);
    if (task.twin == attempt && attempt.stop() == null) {
      Attempt slow = requireNonNull(task.standing);
      replace(slow, attempt, StageRun.OVERTAKEN);
      slow.kill(StageRun.OVERTAKEN, Attempt.Charge.NEVER);
    }
  }

  /** Kills the readers of a standing attempt, and lets its twin stand instead. */
  void replace(Attempt standing, Attempt twin, String why) {
    StageRun stage = stageOf(standing);
    stage.setSpare(twin, false);
    lineage.withdraw(stage, standing, why);
    stage.setSpare(standing, true);
    stage.stand(twin);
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

  /** Kills a consumer that waits for its producers, and says whether there was one. */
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

  StageRun stageOf(Attempt attempt) {
    return stages.get(attempt.id.stage());
  }
}
