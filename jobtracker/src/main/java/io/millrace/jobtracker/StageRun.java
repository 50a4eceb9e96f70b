package io.millrace.jobtracker;

import io.millrace.core.graph.FailurePolicy;
import io.millrace.core.graph.Payload;
import io.millrace.core.graph.Slice;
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
  static final String OVERTAKEN = "Another attempt of its task was faster";

  final StageTable table;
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

  /** Those of them that wait for a producer. */
  final Set<Attempt> runningEarly = new LinkedHashSet<>();

  /** The tasks that {@link Demand} has yet to look at. */
  final Set<Task> changed = new LinkedHashSet<>();

  int openTasks;

  /** How many of its attempts are {@link Attempt#spare}. */
  int spares;

  private final Surroundings world;
  private final List<Span> spans = new ArrayList<>();
  private final Set<Attempt> awaitingCommit = new LinkedHashSet<>();
  private int complete;
  private int skipped;

  StageRun(
      StageTable table, String name, List<TaskInput> inputs, WiredStage wiring, WorkerPool pool) {
    this.table = table;
    this.world = pool.world;
    this.index = wiring.index();
    this.name = name;
    this.wiring = wiring;
    this.policy = wiring.failurePolicy();
    this.ready = new PendingTasks(pool);
    this.early = new PendingTasks(pool);
    this.placement = new Placement(pool, world.effects());
    this.feed = new ProducerFeed(table.job, index);
    this.hold = new StageHold(table.growing);
    for (TaskInput input : inputs) {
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
    sever();
    spans.forEach(Span::detach);
    spans.clear();
    inputs.forEach(source -> source.consumers.remove(this));
    inputs.clear();
    tasks.forEach(task -> task.sources.clear());
  }

  void sever() {
    hold.severed = true;
    world.ledger().changed(this);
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
    return table.growing && !outputs.isEmpty() && !keepsPagesOnWorkers() && isFinished();
  }

  boolean keepsPagesOnWorkers() {
    for (OutputRun output : outputs) {
      if (output.pipelined) {
        return true;
      }
    }
    return false;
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
    Attempt attempt = task.supply == Task.Supply.COMPLETE ? null : task.standing;
    if (readiness != Readiness.READY) {
      task.killTwin("Its input is being computed again");
    }
    if (attempt != null
        && (awaitingCommit.contains(attempt) ? !mayCommit(attempt) : task.hasRunningProducer())) {
      runningEarly.add(attempt);
    } else if (attempt != null && runningEarly.remove(attempt)) {
      attempt.readyMillis = world.now();
    }
  }

  /** Counts a new attempt, and tells its worker where its input is. */
  void admit(Attempt attempt) {
    Task task = taskOf(attempt);
    if (task.nextNumber == 0) {
      task.startMillis = attempt.startMillis;
    }
    task.nextNumber = attempt.id.number() + 1;
    attempt.inputVersion = task.inputVersion();
    attempt.ordinal = counts.launched();
    counts.launched(task.input, attempt.worker);
    world.ledger().changed(this);
    for (Span span : task.sources) {
      span.output.producer.feed.subscribe(attempt.worker);
    }
  }

  void stand(Attempt attempt) {
    Task task = taskOf(attempt);
    task.state = TaskStatus.State.RUNNING;
    task.latest = attempt;
    task.standing = attempt;
    running.add(attempt);
    sites.add(attempt);
    countStanding(task, 1);
    task.stopStarving();
    announce(
        attempt,
        Producer.State.RUNNING,
        task.retracted == null ? Task.Supply.COMING : Task.Supply.HIDDEN);
    refile(task);
  }

  /** Either way the attempt is not its task's twin any more if it was. */
  void setSpare(Attempt attempt, boolean spare) {
    Task task = taskOf(attempt);
    attempt.spare = spare;
    task.twin = !spare && task.twin == attempt ? null : task.twin;
    task.spares += spare ? 1 : -1;
    spares += spare ? 1 : -1;
    touch(task);
  }

  /** An attempt asks once for each output that it commits. */
  void requestCommit(Attempt attempt, boolean replaceable) {
    attempt.replaceable &= replaceable;
    if (running.contains(attempt) && !attempt.askedToCommit) {
      attempt.askedToCommit = true;
      taskOf(attempt).killTwin(OVERTAKEN);
      awaitingCommit.add(attempt);
      touch(taskOf(attempt));
    }
  }

  void grantCommits() {
    if (awaitingCommit.isEmpty()) {
      return;
    }
    for (Attempt attempt : new ArrayList<>(awaitingCommit)) {
      if (mayCommit(attempt)) {
        Task task = taskOf(attempt);
        // A worker hears that the producers have finished before it may act on that.
        for (Span span : task.sources) {
          span.output.producer.feed.publish();
        }
        awaitingCommit.remove(attempt);
        List<Integer> committers = new ArrayList<>(task.committers);
        committers.add(attempt.id.number());
        task.committers = List.copyOf(committers);
        attempt.grantCommit();
        save(task);
        touch(task);
      }
    }
  }

  /** A commit that cannot be undone also waits for the verdict on a retracted producer. */
  private boolean mayCommit(Attempt attempt) {
    Task task = taskOf(attempt);
    return attempt.replaceable ? !task.hasRunningProducer() : task.readiness() == Readiness.READY;
  }

  /** The caller has compared the attempt with the retracted one. */
  void succeed(Attempt attempt, Payload result) {
    Task task = taskOf(attempt);
    stopRunning(attempt);
    task.killTwin(OVERTAKEN);
    task.result = hold.held ? result : Payload.EMPTY;
    task.lastCounters = attempt.progress.counters();
    if (table.growing) {
      // A cached task may be computed again any number of times.
      task.failures.clear();
      task.interruptions = 0;
    }
    finish(task, TaskStatus.State.SUCCEEDED);
    dropRetracted(task);
    announce(attempt, Producer.State.FINISHED, Task.Supply.COMPLETE);
  }

  /** Ends an attempt's standing. The caller sees to whatever has read it. */
  void withdraw(Attempt attempt) {
    Task task = taskOf(attempt);
    stopRunning(attempt);
    task.killTwin("The attempt that it copied was withdrawn");
    sites.remove(attempt);
    task.standing = null;
    countStanding(task, -1);
    announce(attempt, Producer.State.WITHDRAWN, Task.Supply.NONE);
    if (task.state == TaskStatus.State.SUCCEEDED) {
      requeue(task);
    }
  }

  /** Has the task of an attempt that succeeded run again, unknown to its readers. */
  void retract(Attempt attempt) {
    taskOf(attempt).retracted = attempt;
    countStanding(taskOf(attempt), 1);
    withdraw(attempt);
  }

  /** For a task without a standing attempt. The caller sees to whatever has read it. */
  void withdrawRetracted(Task task) {
    Attempt retracted = task.retracted;
    if (retracted != null) {
      dropRetracted(task);
      announce(retracted, Producer.State.WITHDRAWN, Task.Supply.NONE);
      save(task);
    }
  }

  void requeue(Task task) {
    task.state = TaskStatus.State.PENDING;
    task.finishMillis = 0;
    touch(task);
  }

  /** Gives up on a task, and says whether the policy tolerates that. */
  boolean giveUp(Task task) {
    finish(task, TaskStatus.State.FAILED);
    return skipped < policy.toleratedTasks() && !task.mayHaveCommitted;
  }

  /** Lets consumers go on without the task of this attempt. */
  void skip(Attempt attempt) {
    Task task = taskOf(attempt);
    skipped++;
    task.result = Payload.EMPTY;
    task.lastCounters = List.of();
    dropRetracted(task);
    announce(attempt, Producer.State.SKIPPED, Task.Supply.COMPLETE);
  }

  /** Has the journal take the task's state at the end of the event. */
  void save(Task task) {
    world.ledger().changed(this, task);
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
    if (task.retracted == null) {
      feed.announce(attempt, news);
      table.withNews.add(this);
    }
    touch(task);
  }

  private static void dropRetracted(Task task) {
    if (task.retracted != null) {
      task.retracted = null;
      countStanding(task, -1);
    }
  }

  private static void countStanding(Task task, int change) {
    for (Span span : task.sources) {
      span.standingConsumers += change;
    }
  }

  private void stopRunning(Attempt attempt) {
    running.remove(attempt);
    runningEarly.remove(attempt);
    awaitingCommit.remove(attempt);
  }

  private void finish(Task task, TaskStatus.State state) {
    task.state = state;
    task.finishMillis = world.now();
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
