package io.millrace.jobtracker;

import io.millrace.core.graph.Payload;
import io.millrace.core.graph.TaskInput;
import io.millrace.core.tracker.Counter;
import io.millrace.core.tracker.TaskStatus;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One task's history. Only one attempt at a time stands for it, and only that one may commit. */
final class Task implements Comparable<Task> {
  /** What the task has for its consumers. */
  enum Supply {
    NONE,
    /**
     * A standing attempt runs, which nobody may read until it is compared with the retracted one.
     */
    HIDDEN,
    /** A standing attempt runs. */
    COMING,
    /** A standing attempt has succeeded, or the task is skipped. */
    COMPLETE
  }

  final int index;
  final TaskInput input;

  /** The spans in which it is a consumer. */
  final List<Span> sources = new ArrayList<>();

  /** The spans in which it is a producer. */
  final List<Span> readers = new ArrayList<>();

  /** One entry for each attempt that failed. */
  final List<String> failures = new ArrayList<>();

  TaskStatus.State state = TaskStatus.State.PENDING;
  Supply supply = Supply.NONE;
  @Nullable Attempt latest;
  @Nullable Attempt standing;

  /** An attempt that succeeded and whose pages are gone, but whose readers still count. */
  @Nullable Attempt retracted;

  /** A second attempt, out of all readers' sight, that takes over if it is first to finish. */
  @Nullable Attempt twin;

  /** Where it last failed. */
  @Nullable LiveWorker avoided;

  /** The numbers of the attempts that were given permission to commit. */
  List<Integer> committers = List.of();

  boolean committedForGood;
  int nextNumber;

  /** How many of its attempts are {@link Attempt#spare}. */
  int spares;

  long startMillis;
  long finishMillis;
  int interruptions;
  int outputLosses;

  /** Whether an attempt committed, or vanished with the permission to. */
  boolean mayHaveCommitted;

  /** Of the last attempt that succeeded, while the stage is held. */
  Payload result = Payload.EMPTY;

  /** Of the last attempt that succeeded. They count on if the task need not run again. */
  List<Counter> lastCounters = List.of();

  /** Where it waits for a slot. */
  @Nullable PendingTasks queue;

  /** While it waits, the id of the worker that holds most of its input; empty or one entry. */
  List<String> home = List.of();

  // The rest is kept by Demand.

  /** How many of its {@link #readers} have a hungry consumer. */
  int demand;

  /** Whether it must run unless it is complete. */
  boolean needed;

  /** Whether it is needed and has input yet to read. */
  boolean hungry;

  /** Whether it is hungry and no attempt stands for it. */
  boolean starving;

  /** Whether it runs or has yet to. */
  boolean open;

  Task(int index, TaskInput input) {
    this.index = index;
    this.input = input;
  }

  /** Notes a commit that cannot be undone, after which its input must not change. */
  void commitForGood() {
    committedForGood = true;
    for (Span span : sources) {
      span.committed = this;
    }
  }

  /** At once, since {@link Demand} sees a launch only after the next event. */
  void stopStarving() {
    if (starving) {
      starving = false;
      for (Span span : sources) {
        span.starved &= --span.starvingConsumers > 0;
      }
    }
  }

  void killTwin(String reason) {
    if (twin != null) {
      twin.kill(reason, Attempt.Charge.NEVER);
      twin = null;
    }
  }

  boolean hasRunningProducer() {
    for (Span span : sources) {
      if (span.isStreaming()) {
        return true;
      }
    }
    return false;
  }

  /** The attempt that runs or succeeded. */
  @Nullable Attempt current() {
    return state == TaskStatus.State.RUNNING || state == TaskStatus.State.SUCCEEDED ? latest : null;
  }

  Readiness readiness() {
    Readiness worst = Readiness.READY;
    for (Span span : sources) {
      Readiness readiness = span.readiness();
      worst = readiness.compareTo(worst) > 0 ? readiness : worst;
    }
    return worst;
  }

  /** Rises whenever one of its producers is withdrawn. */
  int inputVersion() {
    int version = 0;
    for (Span span : sources) {
      version += span.version;
    }
    return version;
  }

  TaskStatus status(boolean jobEnded) {
    boolean unfinished = state == TaskStatus.State.PENDING || state == TaskStatus.State.RUNNING;
    Attempt current = current();
    List<Counter> idleCounters = needed ? List.of() : lastCounters;
    return new TaskStatus(
        jobEnded && unfinished ? TaskStatus.State.KILLED : state,
        current == null ? 0 : current.progress.fraction(),
        latest == null ? "" : latest.progress.status(),
        startMillis,
        finishMillis,
        List.copyOf(failures),
        current == null ? idleCounters : current.progress.counters(),
        current == null ? null : current.id);
  }

  @Override
  public int compareTo(Task other) {
    return Integer.compare(index, other.index);
  }
}
