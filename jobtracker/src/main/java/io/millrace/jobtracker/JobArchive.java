package io.millrace.jobtracker;

import io.millrace.core.tracker.AttemptOutcome;
import io.millrace.core.tracker.Counter;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.TaskStatus;
import io.millrace.jobtracker.journal.Entry;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The jobs that ended last, without their specifications. */
final class JobArchive {
  static final int MAX_JOBS = 1000;

  /** Bounds the memory that large jobs take, except for the {@link #MIN_JOBS} newest. */
  private static final int MAX_ENTRIES = 500_000;

  private static final int MIN_JOBS = 10;

  /** The journal keeps the tasks of the {@link #MIN_JOBS} newest jobs, up to this many of each. */
  private static final int MAX_SAVED_ENTRIES = 50_000;

  private final Map<String, EndedJob> jobs = new LinkedHashMap<>();
  private long entries;

  private record EndedJob(
      JobStatus status,
      List<List<TaskStatus>> stages,
      List<Counter> forgottenCounters,
      List<AttemptOutcome> allOutcomes)
      implements JobView {
    @Override
    public int stageCount() {
      return stages.size();
    }

    @Override
    public List<TaskStatus> tasksOf(int stage) {
      return stages.get(stage);
    }

    long entries() {
      long count = allOutcomes.size();
      for (List<TaskStatus> tasks : stages) {
        count += tasks.size();
      }
      return count;
    }
  }

  private static EndedJob copyOf(JobView job) {
    List<List<TaskStatus>> stages = new ArrayList<>();
    for (int stage = 0; stage < job.stageCount(); stage++) {
      stages.add(job.tasksOf(stage));
    }
    return new EndedJob(
        job.status(), stages, job.forgottenCounters(), List.copyOf(job.allOutcomes()));
  }

  static Entry.Ended entryOf(JobView job, boolean inDetail) {
    EndedJob ended = copyOf(job);
    return inDetail && ended.entries() <= MAX_SAVED_ENTRIES
        ? new Entry.Ended(ended.status, ended.stages, ended.forgottenCounters, ended.allOutcomes)
        : new Entry.Ended(ended.status, List.of(), ended.counters(), List.of());
  }

  List<Entry> entries() {
    List<Entry> saved = new ArrayList<>();
    for (EndedJob job : jobs.values()) {
      saved.add(entryOf(job, jobs.size() - saved.size() <= MIN_JOBS));
    }
    return saved;
  }

  void restore(Entry.Ended job) {
    add(new EndedJob(job.status(), job.stages(), job.otherCounters(), job.outcomes()));
  }

  void add(JobView job) {
    EndedJob ended = copyOf(job);
    jobs.put(ended.status.id(), ended);
    entries += ended.entries();
    Iterator<EndedJob> oldestFirst = jobs.values().iterator();
    while (jobs.size() > MAX_JOBS || (entries > MAX_ENTRIES && jobs.size() > MIN_JOBS)) {
      entries -= oldestFirst.next().entries();
      oldestFirst.remove();
    }
  }

  @Nullable JobView get(String id) {
    return jobs.get(id);
  }

  List<JobStatus> statuses() {
    List<JobStatus> statuses = new ArrayList<>();
    for (EndedJob job : jobs.values()) {
      statuses.add(job.status);
    }
    return statuses;
  }
}
