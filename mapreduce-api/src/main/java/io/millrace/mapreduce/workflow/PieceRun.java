package io.millrace.mapreduce.workflow;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import io.millrace.cluster.Cluster;
import io.millrace.core.tracker.Counter;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.JobTracker;
import io.millrace.mapreduce.client.StagedJob;
import io.millrace.mapreduce.workflow.fused.Member;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the jobs of one piece to their end, and kills them if its thread is interrupted. */
final class PieceRun implements Callable<PieceRun> {
  private static final Logger LOG = LoggerFactory.getLogger(Workflow.class);
  private static final Duration BETWEEN_REPORTS = Duration.ofSeconds(1);

  final Map<WorkflowJob, Counters> completed = new LinkedHashMap<>();
  @Nullable String failure;

  private final List<WorkflowJob> jobs;
  private final boolean verbose;
  private final JobTracker tracker;

  PieceRun(List<WorkflowJob> jobs, boolean verbose) {
    this.jobs = jobs;
    this.verbose = verbose;
    tracker = Cluster.of(jobs.get(0).conf).jobTracker();
  }

  @Override
  public PieceRun call() throws InterruptedException {
    try {
      if (jobs.size() == 1) {
        runAlone(jobs.get(0));
      } else {
        runFused();
      }
    } catch (IOException | ClassNotFoundException | RuntimeException e) {
      LOG.debug("Cannot run {}", names(), e);
      failure = "Cannot run " + names() + ": " + e;
    }
    if (failure != null) {
      LOG.error(failure);
    } else if (verbose) {
      completed.forEach((job, counters) -> LOG.info("Job {} completed. {}", job, counters));
    }
    return this;
  }

  private void runAlone(WorkflowJob job)
      throws IOException, InterruptedException, ClassNotFoundException {
    try (Job copy = job.newJob()) {
      copy.submit();
      if (succeeds(copy.getJobID().toString())) {
        completed.put(job, copy.getCounters());
      }
    }
  }

  private void runFused() throws IOException, InterruptedException, ClassNotFoundException {
    try (FusedGraph graph = new FusedGraph(jobs)) {
      String id = graph.submit();
      if (succeeds(id)) {
        List<Counter> all = tracker.counters(id);
        for (WorkflowJob job : jobs) {
          completed.put(job, StagedJob.toHadoop(Member.countersOf(graph.idOf(job), all)));
        }
      }
    }
  }

  private boolean succeeds(String id) throws IOException, InterruptedException {
    if (verbose) {
      LOG.info("Running {} as {}", names(), id);
    }
    JobStatus end;
    try {
      end = awaitEnd(id);
    } catch (InterruptedException e) {
      tracker.kill(id, "The workflow was interrupted");
      var unused = awaitEnd(id);
      throw e;
    }
    if (end.state() != JobStatus.State.SUCCEEDED) {
      failure = "Running " + names() + " failed: " + end.failure();
    }
    return failure == null;
  }

  private JobStatus awaitEnd(String id) throws IOException, InterruptedException {
    int reported = 0;
    while (true) {
      JobStatus status = requireNonNull(tracker.awaitEnd(id, BETWEEN_REPORTS), id);
      if (status.hasEnded()) {
        return status;
      }
      int percent = percentDone(status);
      if (verbose && percent != reported) {
        LOG.info(" {} {}%", id, percent);
        reported = percent;
      }
    }
  }

  private static int percentDone(JobStatus status) {
    return (int)
        (100
            * status.stages().stream()
                .mapToDouble(JobStatus.StageStatus::progress)
                .average()
                .orElse(0));
  }

  private String names() {
    return Joiner.on(", ").join(jobs);
  }
}
