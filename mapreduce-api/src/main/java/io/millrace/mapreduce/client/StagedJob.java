package io.millrace.mapreduce.client;

import static java.util.Objects.requireNonNull;

import io.millrace.cluster.EmbeddedCluster;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.tracker.Counter;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;

/** A job that Hadoop's client has checked, split and staged, held back to run in a larger graph. */
public final class StagedJob implements AutoCloseable {
  private static final ThreadLocal<StagedJob> STAGING = new ThreadLocal<>();

  private final Job job;
  private @Nullable JobSpec spec;

  private StagedJob(Job job) {
    this.job = job;
  }

  /** Submits a job that is set to run on Millrace, all but the last step. */
  public static StagedJob of(Job job)
      throws IOException, InterruptedException, ClassNotFoundException {
    StagedJob staged = new StagedJob(job);
    STAGING.set(staged);
    try {
      job.submit();
    } finally {
      STAGING.remove();
    }
    return staged;
  }

  /** Takes the plan if this thread is only staging its job, and says whether it did. */
  static boolean holdsBack(JobSpec plan) {
    StagedJob staged = STAGING.get();
    boolean own = staged != null && plan.id().equals(String.valueOf(staged.job.getJobID()));
    if (own) {
      staged.spec = plan;
    }
    return own;
  }

  /** The job as it would run alone. */
  public JobSpec spec() {
    return requireNonNull(spec);
  }

  /** Starts a graph that is built around this job. */
  public void submit(JobSpec graph) throws IOException, InterruptedException {
    EmbeddedCluster.get().submit(graph, job.getConfiguration());
  }

  public static Counters toHadoop(List<Counter> counters) {
    return HadoopReports.counters(counters);
  }

  @Override
  public void close() {
    Path staged = new Path(job.getConfiguration().get(MRJobConfig.MAPREDUCE_JOB_DIR));
    FileUtil.fullyDelete(JobEnvironment.local(staged.getParent()).toFile());
  }
}
