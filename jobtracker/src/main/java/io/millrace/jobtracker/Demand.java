package io.millrace.jobtracker;

import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.TaskStatus;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/**
 * Works out which tasks must run. A task is needed if its stage wants all its tasks, or if it lies
 * in the slice of a needed task that has input yet to read. A needed task whose pages are gone runs
 * again, and one that is no longer needed is stopped. Pages that only running consumers may need
 * are left alone until one of them misses them, since they may have read them already.
 */
final class Demand {
  private final StageTable stages;
  private final Lineage lineage;
  private final JobLog log;
  private final NavigableSet<StageRun> withLosses = new TreeSet<>();

  Demand(StageTable stages, Lineage lineage, JobLog log) {
    this.stages = stages;
    this.lineage = lineage;
    this.log = log;
  }

  void pagesLost(StageRun stage) {
    withLosses.add(stage);
  }

  /** Follows all changes from consumers to producers, and adds the stages that they reach. */
  void settle(Set<StageRun> reached) {
    while (!withLosses.isEmpty()) {
      StageRun stage = withLosses.pollLast();
      for (Attempt attempt : new ArrayList<>(stage.sites.lost())) {
        Task task = stage.taskOf(attempt);
        for (Span span : task.readers) {
          if (span.demanding && (span.starved || attempt.digest == Report.Succeeded.NO_DIGEST)) {
            recomputeIfMissing(span.output, task);
          }
        }
      }
    }
    while (!stages.changed.isEmpty() && log.failure() == null) {
      StageRun stage = stages.changed.pollLast();
      reached.add(stage);
      review(stage);
    }
  }

  /** Has a task that has succeeded run again if one of its outputs can no longer be read. */
  void recomputeIfMissing(OutputRun output, Task task) {
    Attempt attempt = task.standing;
    if (attempt != null && task.supply == Task.Supply.COMPLETE && log.failure() == null) {
      String why = output.whyMissing(attempt);
      if (why != null) {
        lineage.recompute(output.producer, attempt, why);
      }
    }
  }

  private void review(StageRun stage) {
    stage.hold.finishedOnce |= stage.isFinished();
    List<Task> tasks = new ArrayList<>(stage.changed);
    // One by one, since clearing a set takes as long as it has ever been large.
    tasks.forEach(stage.changed::remove);
    Set<Span> spans = new LinkedHashSet<>();
    for (Task task : tasks) {
      review(stage, task, spans);
    }
    for (Span span : spans) {
      boolean starves = !span.starved && span.starvingConsumers > 0;
      span.starved = span.starvingConsumers > 0;
      if (span.demanding != (span.hungryConsumers > 0)) {
        flip(span);
      } else if (starves && !span.output.producer.sites.lost().isEmpty()) {
        span.producers.forEach(producer -> recomputeIfMissing(span.output, producer));
      }
    }
  }

  private void review(StageRun stage, Task task, Set<Span> changedSpans) {
    task.needed = task.demand > 0 || stage.hold.wantsAllTasks();
    Attempt attempt = task.supply == Task.Supply.COMPLETE ? null : task.standing;
    if (attempt != null && !task.needed) {
      lineage.kill(stage, attempt, "Nothing needs its output any more", Attempt.Charge.NEVER);
    }
    boolean due = task.needed && task.supply != Task.Supply.COMPLETE;
    // An attempt that commits has read all it needs.
    boolean hungry = due && (attempt == null || !attempt.holdsCommit);
    boolean starving = due && attempt == null;
    if (hungry != task.hungry || starving != task.starving) {
      for (Span span : task.sources) {
        span.hungryConsumers += (hungry ? 1 : 0) - (task.hungry ? 1 : 0);
        span.starvingConsumers += (starving ? 1 : 0) - (task.starving ? 1 : 0);
        changedSpans.add(span);
      }
      task.hungry = hungry;
      task.starving = starving;
    }
    boolean open = due || task.state == TaskStatus.State.RUNNING || task.spares > 0;
    if (open != task.open) {
      task.open = open;
      stage.openTasks += open ? 1 : -1;
    }
    stage.refile(task);
  }

  private void flip(Span span) {
    span.demanding = !span.demanding;
    for (Task producer : span.producers) {
      producer.demand += span.demanding ? 1 : -1;
      span.output.producer.touch(producer);
      if (span.demanding) {
        recomputeIfMissing(span.output, producer);
      }
    }
  }
}
