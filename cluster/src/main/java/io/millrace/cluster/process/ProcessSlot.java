package io.millrace.cluster.process;

import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Report;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One worker in the jobtracker's eyes, behind which processes may come and go. It tells each new
 * one what the job's earlier commands were. For the thread of its {@link JobProcesses}.
 */
final class ProcessSlot {
  /** That of its first process. */
  final String id;

  private final ProcessPlan plan;
  private final List<Command> history = new ArrayList<>();
  private final Map<Integer, Long> timeoutOfAddedStage = new HashMap<>();
  private @Nullable WorkerProcess process;
  private boolean usedUp;
  private @Nullable AttemptId running;
  private boolean mayCommit;

  ProcessSlot(ProcessPlan plan, WorkerProcess first) {
    this.plan = plan;
    id = first.id;
    process = first;
  }

  @Nullable WorkerProcess process() {
    return process;
  }

  /** The time without progress that fails its attempt, or 0 if none runs or there is no limit. */
  long timeoutMillis() {
    if (running == null) {
      return 0;
    }
    Long added = timeoutOfAddedStage.get(running.stage());
    return added != null ? added : plan.timeoutMillis(running);
  }

  /** Whether the present process will do. */
  boolean canRun(AttemptId attempt) {
    return process != null
        && !(usedUp && plan.usesUpProcess(attempt))
        && (attempt.isLifecycle() || process.jvm.serves(plan.jvm(attempt)));
  }

  /** Dismisses the present process, if any, for an unused one or for none. */
  void changeTo(@Nullable WorkerProcess next) {
    resume(next);
    if (next != null) {
      history.forEach(next::send);
    }
  }

  /** The same for a process that has the job open. */
  void resume(@Nullable WorkerProcess next) {
    if (process != null && !process.holdsCommitter) {
      process.dismiss();
    }
    process = next;
    usedUp = false;
  }

  void obey(Command command) {
    if (command instanceof Command.Launch launch) {
      running = launch.attempt();
      mayCommit = false;
      usedUp |= plan.usesUpProcess(launch.attempt());
      if (process != null) {
        process.holdsCommitter |= plan.ownCommitter && launch.attempt().isLifecycle();
        process.heardFrom();
      }
    } else if (command instanceof Command.GrantCommit grant) {
      mayCommit |= grant.attempt().equals(running);
    } else if (!(command instanceof Command.Kill) && !plan.pipelines) {
      // A slot that holds pages never gets a second process.
      history.add(command);
    }
    if (command instanceof Command.AddStage add) {
      timeoutOfAddedStage.put(add.stage().index(), add.stage().failurePolicy().timeoutMillis());
    } else if (command instanceof Command.ForgetStage forget) {
      timeoutOfAddedStage.remove(forget.stage());
    }
    if (process != null) {
      process.send(command);
    }
  }

  void attemptEnded(Report.Ended end) {
    running = null;
    // A failure may have been an OutOfMemoryError in the middle of anything.
    if (end instanceof Report.Failed && !plan.pipelines) {
      changeTo(null);
    }
  }

  /** Gives up the process, and returns the end of the attempt that it ran, if any. */
  Report.@Nullable Failed processDied(String how) {
    AttemptId attempt = running;
    process = null;
    running = null;
    if (attempt == null) {
      return null;
    }
    boolean committing = mayCommit || attempt.stage() == AttemptId.COMMIT_STAGE;
    String when = committing ? "The outcome of its commit is unknown. " : "";
    return new Report.Failed(attempt, when + "The task's process " + how, mayCommit);
  }
}
