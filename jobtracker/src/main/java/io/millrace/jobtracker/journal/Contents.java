package io.millrace.jobtracker.journal;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the entries of a journal add up to. */
public final class Contents {
  private final Map<String, StoredJob> live = new LinkedHashMap<>();
  private final List<Entry.Ended> ended = new ArrayList<>();

  Contents() {}

  /** In the order of their submission. */
  public Collection<StoredJob> liveJobs() {
    return live.values();
  }

  /** In the order of their ends. */
  public List<Entry.Ended> endedJobs() {
    return ended;
  }

  /** Ignores states of a job that has ended, which may follow in the same frame. */
  void apply(Entry entry) {
    if (entry instanceof Entry.Submitted submitted) {
      live.put(submitted.spec().id(), new StoredJob(submitted));
    } else if (entry instanceof Entry.Ended end) {
      live.remove(end.status().id());
      ended.add(end);
    } else {
      StoredJob job = live.get(jobOf(entry));
      if (job != null) {
        job.apply(entry);
      }
    }
  }

  private static String jobOf(Entry entry) {
    if (entry instanceof Entry.JobState state) {
      return state.job();
    } else if (entry instanceof Entry.StageAdded added) {
      return added.job();
    } else if (entry instanceof Entry.StageState state) {
      return state.job();
    } else if (entry instanceof Entry.Forgotten forgotten) {
      return forgotten.job();
    } else if (entry instanceof Entry.TaskState state) {
      return state.attempt().job();
    }
    return ((Entry.Logged) entry).outcome().attempt().job();
  }
}
