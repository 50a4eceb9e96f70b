package io.millrace.jobtracker;

import io.millrace.core.tracker.AttemptOutcome;
import io.millrace.jobtracker.journal.Entry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Notes what events have changed, and describes it as entries of the journal. Entries hold states
 * and not events, so restoring them does not depend on how the scheduler once decided.
 */
final class Ledger {
  private final boolean kept;
  private final List<Entry> happened = new ArrayList<>();
  private Set<Job> jobs = new LinkedHashSet<>();
  private Set<StageRun> stages = new LinkedHashSet<>();
  private Map<Task, StageRun> tasks = new LinkedHashMap<>();
  private boolean needsSync;

  /** One that is not kept does nothing. */
  Ledger(boolean kept) {
    this.kept = kept;
  }

  boolean isKept() {
    return kept;
  }

  /** Someone is about to act on the present state in a way that cannot be taken back. */
  void demandSync() {
    needsSync = true;
  }

  /** Whether {@link #demandSync} was called since the last time. */
  boolean takeDemandForSync() {
    boolean demanded = needsSync;
    needsSync = false;
    return demanded;
  }

  void submitted(Job job) {
    if (kept) {
      happened.add(new Entry.Submitted(job.spec, job.startMillis));
      changed(job);
    }
  }

  void changed(Job job) {
    if (kept) {
      jobs.add(job);
      demandSync();
    }
  }

  void added(StageRun stage) {
    if (kept) {
      happened.add(SavedStages.definitionOf(stage));
      changed(stage);
    }
  }

  void changed(StageRun stage) {
    if (kept) {
      stages.add(stage);
    }
  }

  void changed(StageRun stage, Task task) {
    if (kept) {
      stages.add(stage);
      tasks.put(task, stage);
    }
  }

  void forgot(StageRun stage) {
    if (kept) {
      StageTable table = stage.table;
      happened.add(
          new Entry.Forgotten(table.job, stage.index, stage.status(), table.forgottenCounters));
      demandSync();
    }
  }

  void logged(AttemptOutcome outcome) {
    if (kept) {
      happened.add(new Entry.Logged(outcome));
    }
  }

  void ended(JobView job) {
    if (kept) {
      happened.add(JobArchive.entryOf(job, true));
      demandSync();
    }
  }

  /** All changes since the last call. Only together do they lead to a consistent state. */
  List<Entry> takeChanges() {
    List<Entry> entries = new ArrayList<>(happened);
    jobs.forEach(job -> entries.add(SavedJobs.stateOf(job)));
    stages.forEach(stage -> entries.add(SavedStages.stateOf(stage)));
    tasks.forEach((task, stage) -> entries.add(SavedStages.stateOf(stage, task)));
    happened.clear();
    // Clearing a set takes as long as it has ever been large.
    jobs = new LinkedHashSet<>();
    stages = new LinkedHashSet<>();
    tasks = new LinkedHashMap<>();
    return entries;
  }
}
