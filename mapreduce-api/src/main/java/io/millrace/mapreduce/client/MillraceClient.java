package io.millrace.mapreduce.client;

import io.millrace.cluster.Cluster;
import io.millrace.core.graph.Environment;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.settings.Settings;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.AttemptOutcome;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.JobTracker;
import io.millrace.core.tracker.TaskStatus;
import io.millrace.mapreduce.task.CounterLimits;
import io.millrace.mapreduce.task.HadoopIds;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.InvalidJobConfException;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.ClusterMetrics;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobPriority;
import org.apache.hadoop.mapreduce.JobSubmissionFiles;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.apache.hadoop.mapreduce.TaskReport;
import org.apache.hadoop.mapreduce.TaskTrackerInfo;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.security.Credentials;
import org.jspecify.annotations.Nullable;

/** Hadoop's client protocol over a cluster. Hadoop makes one for every job object. */
final class MillraceClient extends FixedAnswers {
  /** How long a request for status waits for the job's end, so that the client need not sleep. */
  private static final Duration STATUS_WAIT = Duration.ofMillis(100);

  /** How long killing a job waits for its end, as on YARN. */
  private static final Duration KILL_WAIT = Duration.ofSeconds(10);

  private static final AtomicInteger JOB_COUNT = new AtomicInteger();
  private static final AtomicInteger STAGING_COUNT = new AtomicInteger();
  private static final SubmittedJobs JOBS = new SubmittedJobs();

  private final Configuration conf;
  private final @Nullable String originalJar;

  MillraceClient(Configuration conf) {
    this.conf = conf;
    originalJar = conf.get(MRJobConfig.JAR);
  }

  @Override
  public String getSystemDir() throws IOException {
    // The first call of every submission, and the first whose exceptions reach the user.
    try {
      Settings.validate(conf);
    } catch (IllegalArgumentException e) {
      throw new InvalidJobConfException(e.getMessage());
    }
    // It names an archive of Hadoop itself, which every job would otherwise copy and unpack.
    conf.unset(MRJobConfig.MAPREDUCE_APPLICATION_FRAMEWORK_PATH);
    return scratch().toString();
  }

  /** A new directory each time, which Hadoop makes private. */
  @Override
  public String getStagingAreaDir() throws IOException {
    return new Path(scratch(), "staging-" + STAGING_COUNT.incrementAndGet()).toString();
  }

  @Override
  public String getFilesystemName() {
    return FileSystem.getDefaultUri(conf).toString();
  }

  @Override
  public JobID getNewJobID() throws IOException {
    JOB_COUNT.incrementAndGet();
    return JobID.forName(Cluster.of(conf).newJobId());
  }

  @Override
  public org.apache.hadoop.mapreduce.JobStatus submitJob(
      JobID id, String directory, Credentials credentials)
      throws IOException, InterruptedException {
    try {
      return start(id, directory, credentials);
    } catch (IOException | RuntimeException e) {
      // Hadoop would remove the job's directory, but not the one that was made for it.
      FileUtil.fullyDelete(JobEnvironment.local(new Path(directory).getParent()).toFile());
      throw e;
    }
  }

  private org.apache.hadoop.mapreduce.JobStatus start(
      JobID id, String directory, Credentials credentials)
      throws IOException, InterruptedException {
    Path staged = new Path(directory);
    JobConf job =
        conf instanceof JobConf live && directory.equals(conf.get(MRJobConfig.MAPREDUCE_JOB_DIR))
            ? live
            : new JobConf(JobSubmissionFiles.getJobConfPath(staged));
    UnsupportedSettings.check(job);
    CounterLimits.admit(job);
    Environment environment = JobEnvironment.of(job, staged, credentials, originalJar);
    JobSpec plan = JobPlan.of(id, job, staged, environment);
    if (StagedJob.holdsBack(plan)) {
      JobWatcher.current().heldBack(id, job);
      return new org.apache.hadoop.mapreduce.JobStatus();
    }
    StagedFiles files =
        new StagedFiles(
            JobEnvironment.local(staged),
            JobEnvironment.local(scratch()),
            job,
            environment.configuration());
    SubmittedJob submitted = new SubmittedJob(id, job, files);
    JobWatcher.current().starting(new JobWatcher.Submission(id, job, staged, credentials));
    JobStatus status;
    try {
      status = Cluster.of(conf).submit(plan, job);
    } catch (IOException | InterruptedException | RuntimeException e) {
      JobWatcher.current().refused(id, e);
      throw e;
    }
    JOBS.attend(submitted, tracker());
    return submitted.report(status);
  }

  @Override
  public org.apache.hadoop.mapreduce.@Nullable JobStatus getJobStatus(JobID id)
      throws IOException, InterruptedException {
    JobControlAlarm.silence();
    return report(tracker().awaitEnd(id.toString(), STATUS_WAIT));
  }

  @Override
  public org.apache.hadoop.mapreduce.JobStatus[] getAllJobs()
      throws IOException, InterruptedException {
    List<org.apache.hadoop.mapreduce.JobStatus> all = new ArrayList<>();
    for (JobStatus job : tracker().jobs()) {
      var status = report(job);
      if (status != null) {
        all.add(status);
      }
    }
    return all.toArray(new org.apache.hadoop.mapreduce.JobStatus[0]);
  }

  @Override
  public @Nullable Counters getJobCounters(JobID id) throws IOException, InterruptedException {
    JobStatus status = tracker().awaitEnd(id.toString(), Duration.ZERO);
    if (status == null) {
      return null;
    }
    Counters counters = HadoopReports.counters(tracker().counters(id.toString()));
    HadoopReports.addJobCounters(counters, status);
    return counters;
  }

  @Override
  public TaskReport[] getTaskReports(JobID id, TaskType type)
      throws IOException, InterruptedException {
    if (type != TaskType.MAP && type != TaskType.REDUCE) {
      return new TaskReport[0];
    }
    int stage = type == TaskType.MAP ? HadoopIds.MAP_STAGE : HadoopIds.REDUCE_STAGE;
    List<TaskStatus> tasks = tracker().tasks(id.toString(), stage);
    TaskReport[] reports = new TaskReport[tasks.size()];
    for (int i = 0; i < reports.length; i++) {
      reports[i] = HadoopReports.task(HadoopIds.task(id.toString(), stage, i), tasks.get(i));
    }
    return reports;
  }

  @Override
  public TaskCompletionEvent[] getTaskCompletionEvents(JobID id, int from, int limit)
      throws IOException, InterruptedException {
    List<AttemptOutcome> outcomes = tracker().outcomes(id.toString(), from, limit);
    TaskCompletionEvent[] events = new TaskCompletionEvent[outcomes.size()];
    for (int i = 0; i < events.length; i++) {
      events[i] = HadoopReports.event(from + i, outcomes.get(i), failedItsTask(outcomes.get(i)));
    }
    return events;
  }

  private boolean failedItsTask(AttemptOutcome outcome) throws IOException, InterruptedException {
    AttemptId attempt = outcome.attempt();
    if (outcome.result() != AttemptOutcome.Result.FAILED
        || tracker().tasks(attempt.job(), attempt.stage()).get(attempt.task()).state()
            != TaskStatus.State.FAILED) {
      return false;
    }
    AttemptId next =
        new AttemptId(attempt.job(), attempt.stage(), attempt.task(), attempt.number() + 1);
    return tracker().outcomes(attempt.job(), 0, Integer.MAX_VALUE).stream()
        .noneMatch(later -> later.attempt().equals(next));
  }

  @Override
  public String[] getTaskDiagnostics(TaskAttemptID id) throws IOException, InterruptedException {
    AttemptId attempt = HadoopIds.fromHadoop(id);
    return tracker().outcomes(attempt.job(), 0, Integer.MAX_VALUE).stream()
        .filter(outcome -> outcome.attempt().equals(attempt) && !outcome.diagnostics().isEmpty())
        .map(AttemptOutcome::diagnostics)
        .toArray(String[]::new);
  }

  @Override
  public void killJob(JobID id) throws IOException, InterruptedException {
    tracker().kill(id.toString(), "Killed at the client's request");
    var unused = report(tracker().awaitEnd(id.toString(), KILL_WAIT));
  }

  @Override
  public boolean killTask(TaskAttemptID id, boolean shouldFail)
      throws IOException, InterruptedException {
    return tracker().kill(HadoopIds.fromHadoop(id), shouldFail);
  }

  /** Only reported back: jobs share the slots equally. */
  @Override
  public void setJobPriority(JobID id, String priority) {
    SubmittedJob job = JOBS.get(id.toString());
    if (job != null) {
      boolean numeric = !priority.isEmpty() && !Character.isLetter(priority.charAt(0));
      job.setPriority(numeric ? JobPriority.UNDEFINED_PRIORITY : JobPriority.valueOf(priority));
    }
  }

  @Override
  public ClusterMetrics getClusterMetrics() throws IOException, InterruptedException {
    int[] running = new int[2];
    for (JobStatus job : tracker().jobs()) {
      for (int stage = 0; stage < job.stages().size(); stage++) {
        running[Math.min(stage, HadoopIds.REDUCE_STAGE)] += job.stages().get(stage).running();
      }
    }
    int maps = running[HadoopIds.MAP_STAGE];
    int reduces = running[HadoopIds.REDUCE_STAGE];
    // Any slot takes either kind of task. Jobs such as Hadoop's Sort size themselves from these.
    int slots = Cluster.of(conf).slots(conf);
    return new ClusterMetrics(
        maps,
        reduces,
        maps,
        reduces,
        0,
        0,
        slots,
        slots,
        JOB_COUNT.get(),
        getActiveTrackers().length,
        0,
        0);
  }

  @Override
  public TaskTrackerInfo[] getActiveTrackers() throws IOException, InterruptedException {
    if (Cluster.isEmbedded(conf)) {
      return new TaskTrackerInfo[] {new TaskTrackerInfo("localhost")};
    }
    return tracker().workers().stream()
        .map(worker -> new TaskTrackerInfo(worker.id()))
        .toArray(TaskTrackerInfo[]::new);
  }

  private org.apache.hadoop.mapreduce.@Nullable JobStatus report(@Nullable JobStatus status)
      throws IOException, InterruptedException {
    if (status == null) {
      return null;
    }
    SubmittedJob job = JOBS.get(status.id());
    if (job != null) {
      return job.report(status);
    }
    return Cluster.isEmbedded(conf) ? null : ForeignJobs.report(status, conf);
  }

  private Path scratch() throws IOException {
    return new Path("file", null, Cluster.of(conf).scratch(conf).toString());
  }

  private JobTracker tracker() {
    return Cluster.of(conf).jobTracker();
  }
}
