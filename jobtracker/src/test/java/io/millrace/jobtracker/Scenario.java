package io.millrace.jobtracker;

import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Report;
import java.util.List;

/**
 * What a {@link Simulation} is made of, besides its seed.
 *
 * @param journaled whether the scheduler is a cluster's, which alone can be restarted
 * @param growing whether some of the jobs grow
 * @param faults drawn with equal chances
 */
record Scenario(boolean journaled, boolean growing, List<Fault> faults, int maxFaults, Bug bug) {
  enum Fault {
    ATTEMPT_FAILS,
    WORKER_DIES,
    /** Stands still, but not for so long that it is given up. */
    WORKER_STALLS,
    /** Stands still, is given up, and then goes on with its attempts. */
    ZOMBIE,
    DRAIN,
    CLIENT_KILLS,
    REPORT_DUPLICATED,
    /** Messages on their way are lost. Workers are zombies until they notice. */
    RESTART,
    /** A restart that also loses some of what was not synced. */
    POWER_FAILURE
  }

  /** A mistake that is planted around the real scheduler, for the simulation to catch. */
  interface Bug {
    Bug NONE = new Bug() {};

    /** Null drops it. */
    default Command change(Command command) {
      return command;
    }

    default Report change(Report report) {
      return report;
    }

    default MemoryMedium medium() {
      return new MemoryMedium();
    }
  }

  static Scenario calm(boolean growing) {
    return new Scenario(false, growing, List.of(), 0, Bug.NONE);
  }

  static Scenario embedded(boolean growing) {
    List<Fault> faults =
        List.of(Fault.ATTEMPT_FAILS, Fault.ATTEMPT_FAILS, Fault.WORKER_DIES, Fault.CLIENT_KILLS);
    return new Scenario(false, growing, faults, growing ? 15 : 10, Bug.NONE);
  }

  static Scenario cluster(Fault... faults) {
    return new Scenario(true, true, List.of(faults), 15, Bug.NONE);
  }

  Scenario with(Bug planted) {
    return new Scenario(journaled, growing, faults, maxFaults, planted);
  }
}
