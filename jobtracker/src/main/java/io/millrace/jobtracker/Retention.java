package io.millrace.jobtracker;

import io.millrace.core.tracker.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;

/**
 * Works out what need no longer be kept. Pipelined pages go once no open stage reads them and no
 * further reader can come. A released stage goes, with its files, once no stage that may have to
 * run derives from it.
 */
final class Retention {
  private final StageTable stages;

  Retention(StageTable stages) {
    this.stages = stages;
  }

  /** Follows changes from consumers to producers, and returns what to tell the job's workers. */
  List<Command> settle(NavigableSet<StageRun> changed) {
    List<Command> commands = new ArrayList<>();
    while (!changed.isEmpty()) {
      StageRun stage = changed.pollLast();
      boolean open = stage.openTasks > 0;
      boolean kept = open || stage.hold.held || stage.hold.dependents > 0;
      tellProducers(stage, open, open || (kept && !stage.isCheckpoint()), changed);
      if (!kept) {
        forget(stage);
        commands.add(new Command.ForgetStage(stages.job, stage.index));
      } else if (!open && !stage.hold.expectsReaders()) {
        for (OutputRun output : stage.outputs) {
          if (output.openEdges == 0 && output.drop()) {
            commands.add(new Command.ReleaseOutput(stages.job, output.index));
          }
        }
      }
    }
    return commands;
  }

  private void tellProducers(
      StageRun stage, boolean open, boolean leans, NavigableSet<StageRun> changed) {
    int opened = Boolean.compare(open, stages.open.contains(stage));
    int leaned = Boolean.compare(leans, stage.hold.leans);
    if (opened == 0 && leaned == 0) {
      return;
    }
    if (open) {
      stages.open.add(stage);
    } else {
      stages.open.remove(stage);
    }
    stage.hold.leans = leans;
    for (OutputRun input : stage.inputs) {
      input.openEdges += Integer.signum(opened);
      input.producer.hold.dependents += Integer.signum(leaned);
      changed.add(input.producer);
    }
  }

  private void forget(StageRun stage) {
    stage.detach();
    for (OutputRun output : stage.outputs) {
      // Only checkpoints are left, which do without their input.
      new ArrayList<>(output.consumers).forEach(StageRun::detach);
    }
    stages.forget(stage);
  }
}
