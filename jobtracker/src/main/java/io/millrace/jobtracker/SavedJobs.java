package io.millrace.jobtracker;

import io.millrace.core.tracker.JobStatus;
import io.millrace.jobtracker.journal.Entry;
import io.millrace.jobtracker.journal.StoredJob;
import java.util.ArrayList;
import java.util.List;

/** A live job as entries of the journal, and back. */
final class SavedJobs {
  private SavedJobs() {}

  static Entry.JobState stateOf(Job job) {
    return new Entry.JobState(
        job.spec.id(),
        job.phases.save(),
        job.outputs,
        job.growth.sealed,
        job.footprint.endOfNumbers(),
        job.graph.stages.outputCount,
        job.graph.stages.edgeCount);
  }

  /** All that it takes to restore the job. */
  static List<Entry> entriesOf(Job job) {
    List<Entry> entries = new ArrayList<>();
    entries.add(new Entry.Submitted(job.spec, job.startMillis));
    entries.add(stateOf(job));
    StageTable table = job.graph.stages;
    List<JobStatus.StageStatus> statuses = table.statuses();
    for (int index = 0; index < table.count(); index++) {
      StageRun stage = table.find(index);
      if (stage == null) {
        entries.add(
            new Entry.Forgotten(table.job, index, statuses.get(index), table.forgottenCounters));
        continue;
      }
      entries.add(SavedStages.definitionOf(stage));
      entries.add(SavedStages.stateOf(stage));
      for (Task task : stage.tasks) {
        if (task.nextNumber > 0) {
          entries.add(SavedStages.stateOf(stage, task));
        }
      }
    }
    job.allOutcomes().forEach(outcome -> entries.add(new Entry.Logged(outcome)));
    return entries;
  }

  /** The job as it would be had it lost all its workers, at no cost in retries. */
  static Job restore(StoredJob stored, WorkerPool pool) {
    Job job = new Job(stored.submitted().spec(), pool, stored.submitted().startMillis());
    Entry.JobState state = stored.state();
    job.phases.restore(state.standing());
    job.outputs = state.outputs();
    job.growth.sealed = state.sealed();
    job.footprint.numberFrom(state.endOfNumbers());
    StageTable table = job.graph.stages;
    table.outputCount = state.outputCount();
    table.edgeCount = state.edgeCount();
    table.forgottenCounters = stored.forgottenCounters();
    for (StoredJob.StoredStage stage : stored.stages()) {
      SavedStages.restore(stage, job);
    }
    stored.outcomes().forEach(job.graph.log::add);
    return job;
  }
}
