package io.millrace.cluster.process;

import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.Worker;
import io.millrace.jobtracker.JobTrackerService;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Whom a job's processes serve, each slot as a worker of its own. No method may block. */
interface Overseer {
  void register(Worker slot, Consumer<Command> commands);

  void report(String slot, Report report);

  void slotLost(String slot, String reason, Report.@Nullable Failed culprit);

  /** No process of this job can run here. */
  void fail(String reason);

  /** All processes have exited, and the job's directory is gone. */
  default void allGone() {}

  /** Takes what the processes print, in whole lines where it can. */
  default void print(byte[] bytes, int length) {
    System.err.write(bytes, 0, length);
    System.err.flush();
  }

  /** The jobtracker of this process, which gives the job's slots no other work. */
  static Overseer of(JobTrackerService jobTracker, String job) {
    return new Overseer() {
      @Override
      public void register(Worker slot, Consumer<Command> commands) {
        jobTracker.register(slot, commands);
      }

      @Override
      public void report(String slot, Report report) {
        jobTracker.report(slot, report);
      }

      @Override
      public void slotLost(String slot, String reason, Report.@Nullable Failed culprit) {
        jobTracker.workerLost(slot, reason, culprit);
      }

      @Override
      public void fail(String reason) {
        jobTracker.fail(job, reason);
      }
    };
  }
}
