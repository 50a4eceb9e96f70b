package io.millrace.mapreduce.workflow;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.jobcontrol.ControlledJob;
import org.apache.hadoop.mapreduce.lib.jobcontrol.JobControl;

/**
 * Jobs that are set up as ever, each reading and writing directories, and run together.
 *
 * <pre>{@code
 * boolean ok = Workflow.of(join, total).waitForCompletion(true);
 * }</pre>
 *
 * <p>The order comes from the jobs' paths. A directory that another job reads is not written unless
 * it is {@linkplain #keep kept}, {@code millrace.mode} is {@code materialized}, or leaving it out
 * could change the result; {@link #explain} tells which.
 *
 * <p>The workflow runs copies, made when it starts, and leaves the given objects unsubmitted.
 */
public final class Workflow {
  private final List<Definition> jobs = new ArrayList<>();
  private final List<Path> kept = new ArrayList<>();

  /** Starts with no jobs. */
  public Workflow() {}

  public static Workflow of(Job... jobs) {
    Workflow workflow = new Workflow();
    for (Job job : jobs) {
      workflow.add(job);
    }
    return workflow;
  }

  public static Workflow of(JobConf... jobs) {
    Workflow workflow = new Workflow();
    for (JobConf job : jobs) {
      workflow.add(job);
    }
    return workflow;
  }

  public static Workflow of(JobControl control) {
    return new Workflow().add(control);
  }

  /** Adds a job as {@link Job#submit} would run it. */
  public Workflow add(Job job) {
    return add(new Definition(job.getConfiguration(), true, List.of()));
  }

  /** Adds a job as {@link org.apache.hadoop.mapred.JobClient#runJob} would run it. */
  public Workflow add(JobConf job) {
    return add(new Definition(job, false, List.of()));
  }

  /** Adds the jobs that wait in a control of either API, with the dependencies they declare. */
  public Workflow add(JobControl control) {
    List<ControlledJob> waiting = new ArrayList<>(control.getReadyJobsList());
    waiting.addAll(control.getWaitingJobList());
    for (ControlledJob job : waiting) {
      List<Configuration> earlier = new ArrayList<>();
      for (ControlledJob other :
          requireNonNullElse(job.getDependentJobs(), List.<ControlledJob>of())) {
        if (other.getJobState() != ControlledJob.State.SUCCESS) {
          earlier.add(other.getJob().getConfiguration());
        }
      }
      add(new Definition(job.getJob().getConfiguration(), true, earlier));
    }
    return this;
  }

  private Workflow add(Definition job) {
    jobs.add(job);
    return this;
  }

  /** Has a job's output directory written even though other jobs get its records directly. */
  public Workflow keep(Path directory) {
    kept.add(directory);
    return this;
  }

  /**
   * Says what would be fused and what written, and why. Runs nothing.
   *
   * @throws IOException if the jobs form a cycle, two share an output, or none writes a kept path
   */
  public String explain() throws IOException {
    return Explanation.of(new Plan(jobs, kept));
  }

  /** As {@link #run}, and says only whether every job succeeded. */
  public boolean waitForCompletion(boolean verbose) throws IOException, InterruptedException {
    return run(verbose).isSuccessful();
  }

  /**
   * Runs the jobs and waits for them. After a failure, the jobs that do not depend on it go on.
   *
   * @param verbose whether to log progress and counters
   * @throws IOException before any work, if an output exists, an input is missing, or as {@link
   *     #explain}
   * @throws InterruptedException after killing the jobs that run
   */
  public WorkflowResult run(boolean verbose) throws IOException, InterruptedException {
    Plan plan = new Plan(jobs, kept);
    Preflight.check(plan.jobs);
    return new WorkflowRun(plan, verbose).run();
  }
}
