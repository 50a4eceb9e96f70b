package io.millrace.mapreduce.client;

import static java.util.Objects.requireNonNull;

import io.millrace.cluster.Cluster;
import io.millrace.cluster.Driver;
import io.millrace.core.graph.Isolation;
import io.millrace.core.graph.JobResource;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.tracker.Counter;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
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

  /** The isolation that a job would get if it were submitted. */
  public static Isolation isolationOf(JobConf conf) throws IOException {
    List<String> driverClassPath = Cluster.of(conf).driverClassPath(conf);
    List<JobResource> resources = new ArrayList<>(CacheEntries.of(conf));
    for (String key : List.of("tmpfiles", "tmparchives")) {
      for (String entry : conf.getTrimmedStringCollection(key)) {
        resources.add(new JobResource(entry, key, JobResource.Kind.FILE, false));
      }
    }
    String jar = conf.getJar();
    if (jar != null && !driverClassPath.contains(Driver.absolute(jar))) {
      String uri = FileSystem.getLocal(conf).makeQualified(new Path(jar)).toUri().toString();
      resources.add(0, new JobResource(uri, MRJobConfig.JOB_JAR, JobResource.Kind.JOB_JAR, true));
    }
    var directory = Files.createTempDirectory(Cluster.of(conf).scratch(conf), "plan-");
    try {
      return IsolationChoice.of(conf, resources, driverClassPath, directory);
    } finally {
      FileUtil.fullyDelete(directory.toFile());
    }
  }

  /** The job as it would run alone. */
  public JobSpec spec() {
    return requireNonNull(spec);
  }

  /** Starts a graph that is built around this job. */
  public void submit(JobSpec graph) throws IOException, InterruptedException {
    Cluster.of(job.getConfiguration()).submit(graph, job.getConfiguration());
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
