package io.millrace.jobtracker;

import io.millrace.core.graph.FailurePolicy;
import io.millrace.core.graph.Stage;
import io.millrace.core.graph.TaskInput;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.Producer;
import io.millrace.core.tracker.TaskStatus;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The tasks of one stage of a live job, sorted by where they stand.
 *
 * <p>An attempt <em>stands</em> for its task from its launch until it is withdrawn. Consumers read
 * only standing attempts, and only a standing attempt can succeed. A withdrawn attempt that still
 * runs keeps its task from being pending until it ends.
 */
final class StageRun {
  final int index;
  final String name;
  final FailurePolicy policy;
  final List<Task> tasks = new ArrayList<>();
  final List<EdgeRun> inputs = new ArrayList<>();
  final List<EdgeRun> outputs = new ArrayList<>();
  final PendingTasks pending;
  final Placement placement;
  final ProducerFeed feed;
  final PageSites sites = new PageSites();
  final AttemptCounts counts = new AttemptCounts();

  /** Standing attempts that run. */
  final Set<Attempt> running = new LinkedHashSet<>();

  /** Standing attempts that have succeeded. */
  final Set<Attempt> succeeded = new LinkedHashSet<>();

  private final Set<Attempt> awaitingCommit = new LinkedHashSet<>();
  private final Set<Attempt> committing = new HashSet<>();
  private int skipped;

  /** Rises whenever a producer of this stage is withdrawn. */
  int inputVersion;

  /** A task that has committed, after which the stage's input must not change. */
  @Nullable Task committed;

  StageRun(String job, int index, Stage stage, WorkerPool pool, Effects effects) {
    this.index = index;
    this.name = stage.name();
    this.policy = stage.failurePolicy();
    this.pending = new PendingTasks(pool);
    this.feed = new ProducerFeed(job, index);
    for (TaskInput input : stage.tasks()) {
      Task task = new Task(tasks.size(), input);
      tasks.add(task);
      pending.add(task);
    }
    this.placement = new Placement(this, pool, effects);
  }

  Task taskOf(Attempt attempt) {
    return tasks.get(attempt.id.task());
  }

  String describe(Task task) {
    return name + " task " + task.index;
  }

  boolean isFinished() {
    return unfinished() == 0;
  }

  /** An attempt that commits has read all it needs. */
  boolean needsInput() {
    return unfinished() > committing.size();
  }

  private int unfinished() {
    return tasks.size() - succeeded.size() - skipped;
  }

  Readiness readiness() {
    Readiness readiness = Readiness.READY;
    for (EdgeRun edge : inputs) {
      StageRun producer = edge.producer;
      if (!producer.isFinished()) {
        if (!edge.pipelined || producer.unfinished() > producer.running.size()) {
          return Readiness.BLOCKED;
        }
        readiness = Readiness.EARLY;
      }
    }
    return readiness;
  }

  boolean hasWork(Readiness wanted) {
    return pending.size() > 0 && readiness() == wanted;
  }

  void start(Task task, Attempt attempt) {
    if (task.latest == null) {
      task.startMillis = attempt.startMillis;
    }
    pending.remove(task);
    task.state = TaskStatus.State.RUNNING;
    task.latest = attempt;
    attempt.inputVersion = inputVersion;
    running.add(attempt);
    sites.add(attempt);
    counts.launched(task.input, attempt.worker);
    feed.announce(attempt, Producer.State.RUNNING);
    for (EdgeRun edge : outputs) {
      edge.holdsPages = true;
    }
    for (EdgeRun edge : inputs) {
      edge.producer.feed.subscribe(attempt.worker);
    }
  }

  void requestCommit(Attempt attempt) {
    if (running.contains(attempt) && !attempt.holdsCommit) {
      awaitingCommit.add(attempt);
    }
  }

  void grantCommits() {
    if (!awaitingCommit.isEmpty() && readiness() == Readiness.READY) {
      // A worker hears that the producers have finished before it may act on that.
      for (EdgeRun edge : inputs) {
        edge.producer.feed.publish();
      }
      for (Attempt attempt : new ArrayList<>(awaitingCommit)) {
        awaitingCommit.remove(attempt);
        committing.add(attempt);
        attempt.grantCommit();
      }
    }
  }

  void succeed(Attempt attempt, long now) {
    stopRunning(attempt);
    succeeded.add(attempt);
    finish(taskOf(attempt), TaskStatus.State.SUCCEEDED, now);
    feed.announce(attempt, Producer.State.FINISHED);
  }

  /** Ends an attempt's standing. The caller sees to whatever has read it. */
  void withdraw(Attempt attempt) {
    stopRunning(attempt);
    sites.remove(attempt);
    feed.announce(attempt, Producer.State.WITHDRAWN);
    if (succeeded.remove(attempt)) {
      requeue(taskOf(attempt));
    }
  }

  void requeue(Task task) {
    task.state = TaskStatus.State.PENDING;
    task.finishMillis = 0;
    pending.add(task);
  }

  /** Gives up on the task of a failed attempt, and says whether the policy tolerates that. */
  boolean giveUp(Attempt attempt, long now) {
    Task task = taskOf(attempt);
    finish(task, TaskStatus.State.FAILED, now);
    if (skipped >= policy.toleratedTasks() || task.mayHaveCommitted) {
      return false;
    }
    skipped++;
    feed.announce(attempt, Producer.State.SKIPPED);
    return true;
  }

  private void stopRunning(Attempt attempt) {
    running.remove(attempt);
    awaitingCommit.remove(attempt);
    committing.remove(attempt);
  }

  private static void finish(Task task, TaskStatus.State state, long now) {
    task.state = state;
    task.finishMillis = now;
  }

  JobStatus.StageStatus status() {
    double done = tasks.size() - unfinished();
    for (Attempt attempt : running) {
      done += attempt.progress.fraction();
    }
    return counts.status(tasks.isEmpty() ? 1 : (float) (done / tasks.size()));
  }
}
