package io.millrace.mapreduce.workflow;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Sets;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** How a workflow ended. */
public final class WorkflowResult {
  private final IdentityHashMap<Configuration, Counters> completed;
  private final List<String> failures;
  private final Set<Configuration> jobs = Sets.newIdentityHashSet();

  WorkflowResult(
      List<WorkflowJob> all, Map<WorkflowJob, Counters> counters, List<String> failures) {
    this.failures = List.copyOf(failures);
    completed = new IdentityHashMap<>();
    for (WorkflowJob job : all) {
      jobs.add(job.definition.conf());
    }
    counters.forEach((job, own) -> completed.put(job.definition.conf(), own));
  }

  public boolean isSuccessful() {
    return failures.isEmpty();
  }

  /** Which job failed, where and why; empty after success. */
  public Optional<String> failure() {
    return failures.isEmpty() ? Optional.empty() : Optional.of(String.join("\n", failures));
  }

  /** The job's own counters; empty if it did not complete. */
  public Optional<Counters> counters(Job job) {
    return countersOf(job.getConfiguration());
  }

  /** The job's own counters; empty if it did not complete. */
  public Optional<Counters> counters(JobConf job) {
    return countersOf(job);
  }

  private Optional<Counters> countersOf(Configuration job) {
    checkArgument(
        jobs.contains(job),
        "The job \"%s\" is not in this workflow",
        job.get(MRJobConfig.JOB_NAME));
    return Optional.ofNullable(completed.get(job));
  }
}
