package io.millrace.jobtracker;

import java.util.ArrayList;
import java.util.List;

/** Finds the attempts that take much longer than their stage's others, and so deserve a twin. */
final class Stragglers {
  /** Below this a twin could save too little. */
  static final long MIN_MILLIS = 5_000;

  /** An attempt that claims to be further than this is taken to be only so far. */
  private static final double MAX_FRACTION = 0.9;

  private static final int TASKS_FOR_EACH_TWIN = 10;

  private final GraphRun graph;
  private final Surroundings world;

  Stragglers(GraphRun graph, Surroundings world) {
    this.graph = graph;
    this.world = world;
  }

  /** Those that another worker could take on now. Asks to be woken when the next one is due. */
  List<Attempt> find() {
    List<Attempt> found = new ArrayList<>();
    long now = world.now();
    long next = Long.MAX_VALUE;
    for (StageRun stage : graph.stages.open) {
      if (!mayHaveAnotherTwin(stage)) {
        continue;
      }
      for (Attempt attempt : stage.running) {
        if (mayBeCopied(stage.taskOf(attempt), attempt)) {
          long due = attempt.readyMillis + patience(attempt, stage.counts.typicalMillis());
          if (due <= now) {
            found.add(attempt);
          } else {
            next = Math.min(next, due);
          }
        }
      }
    }
    if (next != Long.MAX_VALUE) {
      world.effects().wakeAt(next);
    }
    return found;
  }

  private static boolean mayHaveAnotherTwin(StageRun stage) {
    return stage.policy.speculative()
        && stage.counts.hasSuccesses()
        && stage.spares <= stage.tasks.size() / TASKS_FOR_EACH_TWIN;
  }

  private boolean mayBeCopied(Task task, Attempt attempt) {
    return !attempt.hadTwin
        && !attempt.askedToCommit
        && attempt.stop() == null
        && task.readiness() == Readiness.READY
        && graph.exclusions.hasOtherThan(attempt.worker);
  }

  /** Twice the usual time, or more while its pace would still let it beat a new attempt. */
  private static long patience(Attempt attempt, long typicalMillis) {
    float claimed = attempt.progress.fraction();
    double done = claimed > 0 ? Math.min(claimed, MAX_FRACTION) : 0;
    return Math.max(MIN_MILLIS, (long) (typicalMillis * Math.max(2, done / (1 - done))));
  }
}
