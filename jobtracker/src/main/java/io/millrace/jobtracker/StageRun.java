package io.millrace.jobtracker;

import io.millrace.core.graph.FailurePolicy;
import io.millrace.core.graph.Payload;
import io.millrace.core.graph.Slice;
import io.millrace.core.graph.Stage;
import io.millrace.core.graph.TaskInput;
import io.millrace.core.graph.WiredStage;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.Producer;
import io.millrace.core.tracker.TaskStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The tasks of one stage of a live job, sorted by where they stand.
 *
 * <p>An attempt <em>stands</em> for its task from its launch until it is withdrawn. Consumers read
 * only standing attempts, and only a standing attempt can succeed. A withdrawn attempt that still
 * runs keeps its task from being pending until it ends.
 */
final class StageRun implements Comparable<StageRun> {
  final int index;
  final String name;
  final WiredStage wiring;
  final FailurePolicy policy;
  final List<Task> tasks = new ArrayList<>();

  /** One entry for each edge into the stage. */
  final List<OutputRun> inputs = new ArrayList<>();

  final List<OutputRun> outputs = new ArrayList<>();
  final PendingTasks ready;
  final PendingTasks early;
  final Placement placement;
  final ProducerFeed feed;
  final PageSites sites = new PageSites();
  final AttemptCounts counts = new AttemptCounts();
  final StageHold hold;

  /** Standing attempts that run. */
  final Set<Attempt> running = new LinkedHashSet<>();

  /** Those of them whose producers run too. */
  final Set<Attempt> runningEarly = new LinkedHashSet<>();

  /** The tasks that {@link Demand} has yet to look at. */
  final Set<Task> changed = new LinkedHashSet<>();

  int openTasks;

  private final StageTable table;
  private final List<Span> spans = new ArrayList<>();
  private final Set<Attempt> awaitingCommit = new LinkedHashSet<>();
  private int complete;
  private int skipped;

  StageRun(StageTable table, Stage stage, WiredStage wiring, WorkerPool pool, Effects effects) {
    this.table = table;
    this.index = wiring.index();
    this.name = stage.name();
    this.wiring = wiring;
    this.policy = stage.failurePolicy();
    this.ready = new PendingTasks(pool);
    this.early = new PendingTasks(pool);
    this.placement = new Placement(pool, effects);
    this.feed = new ProducerFeed(table.job, index);
    this.hold = new StageHold(table.growing);
    for (TaskInput input : stage.tasks()) {
      tasks.add(new Task(tasks.size(), input));
    }
    for (WiredStage.Outlet outlet : wiring.outlets()) {
      outputs.add(new OutputRun(outlet, this));
    }
  }

  /** Adds an edge into this stage. */
  void attach(OutputRun source, List<Slice> slices) {
    inputs.add(source);
    source.consumers.add(this);
    Map<Long, Span> byRange = new HashMap<>();
    for (Task task : tasks) {
      Slice slice = slices.get(task.index);
      if (slice.firstProducer() < slice.endProducer()) {
        long range = slice.firstProducer() * (long) Integer.MAX_VALUE + slice.endProducer();
        Span span = byRange.get(range);
        if (span == null) {
          span = new Span(source, slice.firstProducer(), slice.endProducer(), this);
          byRange.put(range, span);
          spans.add(span);
        }
        span.consumers.add(task);
        task.sources.add(span);
      }
    }
  }

  /** Removes all edges into this stage, which will not run again. */
  void detach() {
    hold.severed = true;
    spans.forEach(Span::detach);
    spans.clear();
    inputs.forEach(source -> source.consumers.remove(this));
    inputs.clear();
    tasks.forEach(task -> task.sources.clear());
  }

  Task taskOf(Attempt attempt) {
    return tasks.get(attempt.id.task());
  }

  String describe(Task task) {
    return name + " task " + task.index;
  }

  boolean isFinished() {
    return complete == tasks.size();
  }

  /** Whether it is part of a growing job, and all that it makes lies in files. */
  boolean isCheckpoint() {
    for (OutputRun output : outputs) {
      if (output.pipelined) {
        return false;
      }
    }
    return table.growing && !outputs.isEmpty() && isFinished();
  }

  PendingTasks pending(Readiness readiness) {
    return readiness == Readiness.READY ? ready : early;
  }

  /** Puts a task where its need and its producers now have it wait, if anywhere. */
  void refile(Task task) {
    Readiness readiness = task.readiness();
    boolean waits =
        task.needed && task.state == TaskStatus.State.PENDING && readiness != Readiness.BLOCKED;
    PendingTasks queue = waits ? pending(readiness) : null;
    if (queue != task.queue) {
      if (task.queue != null) {
        task.queue.remove(task);
      }
      task.queue = queue;
      if (queue != null) {
        task.home = Placement.homeOf(task);
        queue.add(task);
      }
    }
    if (task.supply == Task.Supply.COMING && readiness == Readiness.EARLY) {
      runningEarly.add(task.standing);
    } else {
      runningEarly.remove(task.standing);
    }
  }

  void start(Task task, Attempt attempt) {
    if (task.latest == null) {
      task.startMillis = attempt.startMillis;
    }
    task.state = TaskStatus.State.RUNNING;
    task.latest = attempt;
    task.standing = attempt;
    attempt.inputVersion = task.inputVersion();
    attempt.ordinal = counts.launched();
    running.add(attempt);
    sites.add(attempt);
    counts.launched(task.input, attempt.worker);
    announce(attempt, Producer.State.RUNNING, Task.Supply.COMING);
    refile(task);
    for (Span span : task.sources) {
      span.standingConsumers++;
      span.output.producer.feed.subscribe(attempt.worker);
    }
  }

  void requestCommit(Attempt attempt) {
    if (running.contains(attempt) && !attempt.holdsCommit) {
      awaitingCommit.add(attempt);
    }
  }

  void grantCommits() {
    if (awaitingCommit.isEmpty()) {
      return;
    }
    for (Attempt attempt : new ArrayList<>(awaitingCommit)) {
      Task task = taskOf(attempt);
      if (task.readiness() == Readiness.READY) {
        // A worker hears that the producers have finished before it may act on that.
        for (Span span : task.sources) {
          span.output.producer.feed.publish();
        }
        awaitingCommit.remove(attempt);
        attempt.grantCommit();
        touch(task);
      }
    }
  }

  void succeed(Attempt attempt, Payload result, long now) {
    Task task = taskOf(attempt);
    stopRunning(attempt);
    task.result = hold.held ? result : Payload.EMPTY;
    task.lastCounters = attempt.progress.counters();
    finish(task, TaskStatus.State.SUCCEEDED, now);
    announce(attempt, Producer.State.FINISHED, Task.Supply.COMPLETE);
  }

  /** Ends an attempt's standing. The caller sees to whatever has read it. */
  void withdraw(Attempt attempt) {
    Task task = taskOf(attempt);
    stopRunning(attempt);
    sites.remove(attempt);
    task.standing = null;
    for (Span span : task.sources) {
      span.standingConsumers--;
    }
    announce(attempt, Producer.State.WITHDRAWN, Task.Supply.NONE);
    if (task.state == TaskStatus.State.SUCCEEDED) {
      requeue(task);
    }
  }

  void requeue(Task task) {
    task.state = TaskStatus.State.PENDING;
    task.finishMillis = 0;
    touch(task);
  }

  /** Gives up on the task of a failed attempt, and says whether the policy tolerates that. */
  boolean giveUp(Attempt attempt, long now) {
    Task task = taskOf(attempt);
    finish(task, TaskStatus.State.FAILED, now);
    if (skipped >= policy.toleratedTasks() || task.mayHaveCommitted) {
      return false;
    }
    skipped++;
    task.result = Payload.EMPTY;
    task.lastCounters = List.of();
    announce(attempt, Producer.State.SKIPPED, Task.Supply.COMPLETE);
    return true;
  }

  /** Has {@link Demand} look at a task again. */
  void touch(Task task) {
    changed.add(task);
    table.changed.add(this);
  }

  void touchAll() {
    changed.addAll(tasks);
    table.changed.add(this);
  }

  private void announce(Attempt attempt, Producer.State news, Task.Supply supply) {
    Task task = taskOf(attempt);
    Task.Supply before = task.supply;
    task.supply = supply;
    complete += (supply == Task.Supply.COMPLETE ? 1 : 0) - (before == Task.Supply.COMPLETE ? 1 : 0);
    for (Span span : task.readers) {
      span.producerMoved(before, supply);
    }
    feed.announce(attempt, news);
    table.withNews.add(this);
    touch(task);
  }

  private void stopRunning(Attempt attempt) {
    running.remove(attempt);
    runningEarly.remove(attempt);
    awaitingCommit.remove(attempt);
  }

  private static void finish(Task task, TaskStatus.State state, long now) {
    task.state = state;
    task.finishMillis = now;
  }

  JobStatus.StageStatus status() {
    double done = complete;
    for (Attempt attempt : running) {
      done += attempt.progress.fraction();
    }
    return counts.status(tasks.isEmpty() ? 1 : (float) (done / tasks.size()));
  }

  @Override
  public int compareTo(StageRun other) {
    return Integer.compare(index, other.index);
  }
}
