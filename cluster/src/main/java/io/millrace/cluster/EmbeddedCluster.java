package io.millrace.cluster;

import io.millrace.cluster.process.JobProcesses;
import io.millrace.cluster.scratch.ExchangeNote;
import io.millrace.cluster.scratch.ScratchSpace;
import io.millrace.core.graph.Isolation;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.settings.Settings;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.JobTracker;
import io.millrace.jobtracker.JobTrackerService;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.ShutdownHookManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The jobtracker and tasktracker that all jobs of this process share. */
public final class EmbeddedCluster implements Cluster {
  private static final Logger LOG = LoggerFactory.getLogger(EmbeddedCluster.class);
  private static final Duration TIME_TO_ABORT = Duration.ofSeconds(25);

  /** Jobs must be aborted while their file systems are still open. */
  private static final int SHUTDOWN_PRIORITY = FileSystem.SHUTDOWN_HOOK_PRIORITY + 10;

  private static @Nullable EmbeddedCluster instance;

  private final JobTrackerService jobTracker = new JobTrackerService();
  private final ScratchSpace scratchSpace = new ScratchSpace();
  private final Map<String, ClassLoader> liveJobs = new ConcurrentHashMap<>();
  private final Map<String, List<String>> lockedByJob = new ConcurrentHashMap<>();
  private @Nullable OutputLocks outputLocks;
  private @Nullable EmbeddedWorker worker;
  private int workersStarted;

  private EmbeddedCluster() {}

  public static synchronized EmbeddedCluster get() {
    if (instance == null) {
      instance = new EmbeddedCluster();
      ShutdownHookManager.get()
          .addShutdownHook(
              instance::stop, SHUTDOWN_PRIORITY, 2 * TIME_TO_ABORT.toSeconds(), TimeUnit.SECONDS);
    }
    return instance;
  }

  @Override
  public JobTracker jobTracker() {
    return jobTracker;
  }

  @Override
  public String newJobId() {
    return JobIds.next();
  }

  @Override
  public List<String> driverClassPath(Configuration conf) {
    return Driver.classPath(conf);
  }

  @Override
  public int slots(Configuration conf) {
    return Settings.SLOTS.get(conf);
  }

  @Override
  public long slotMemory(Configuration conf) {
    return Settings.MEMORY.get(conf) / slots(conf);
  }

  @Override
  public Path scratch(Configuration conf) throws IOException {
    return scratchSpace.get(conf);
  }

  /**
   * Starts a job. The configuration sizes the tasktracker, unless other jobs are using it, and its
   * class loader is the driver's.
   */
  @Override
  public JobStatus submit(JobSpec job, Configuration conf)
      throws IOException, InterruptedException {
    if (job.environment().isolation() != Isolation.PROCESS) {
      synchronized (this) {
        provideWorker(conf);
        return start(job, conf);
      }
    }
    JobProcesses processes = JobProcesses.prepare(jobTracker, job, conf, scratch(conf));
    try {
      JobStatus status = start(processes.job(), conf);
      processes.start();
      return status;
    } catch (IOException | InterruptedException | RuntimeException e) {
      processes.close();
      throw e;
    }
  }

  private synchronized JobStatus start(JobSpec job, Configuration conf)
      throws IOException, InterruptedException {
    OutputLocks locks = outputLocks(conf);
    locks.lockAll(job.outputs());
    JobStatus status;
    ExchangeNote note = new ExchangeNote(job);
    try {
      note.writeIn(scratch(conf));
      liveJobs.put(job.id(), conf.getClassLoader());
      status = jobTracker.submit(job);
    } catch (IOException | RuntimeException e) {
      liveJobs.remove(job.id());
      note.delete();
      locks.unlockAll(job.outputs());
      throw e;
    }
    lockedByJob.put(job.id(), job.outputs());
    jobTracker.onEnd(
        job.id(),
        () -> {
          liveJobs.remove(job.id());
          note.delete();
          locks.unlockAll(Objects.requireNonNull(lockedByJob.remove(job.id())));
        });
    return status;
  }

  @Override
  public synchronized void claim(String job, List<String> directories, Configuration conf)
      throws IOException, InterruptedException {
    OutputLocks locks = outputLocks(conf);
    List<String> spare = List.copyOf(directories);
    locks.lockAll(spare);
    try {
      jobTracker.claim(job, spare);
      // A job that has ended has no entry, and keeps no lock.
      spare = Objects.requireNonNullElse(lockedByJob.replace(job, spare), spare);
    } finally {
      locks.unlockAll(spare);
    }
  }

  private OutputLocks outputLocks(Configuration conf) {
    if (outputLocks == null) {
      outputLocks = new OutputLocks(Settings.HOME.get(conf));
    }
    return outputLocks;
  }

  private void provideWorker(Configuration conf) throws IOException, InterruptedException {
    Path scratch = scratch(conf);
    if (worker != null && (worker.suits(conf, scratch) || hasLiveJob())) {
      return;
    }
    if (worker != null) {
      worker.close();
    }
    worker =
        new EmbeddedWorker(
            jobTracker,
            "embedded-" + workersStarted++,
            conf,
            scratch,
            job -> Objects.requireNonNull(liveJobs.get(job), job));
  }

  private boolean hasLiveJob() throws IOException, InterruptedException {
    for (String job : liveJobs.keySet()) {
      JobStatus status = jobTracker.awaitEnd(job, Duration.ZERO);
      if (status != null && !status.hasEnded()) {
        return true;
      }
    }
    return false;
  }

  private void stop() {
    synchronized (this) {
      scratchSpace.close();
    }
    try {
      List<String> jobs = List.copyOf(liveJobs.keySet());
      for (String job : jobs) {
        jobTracker.kill(job, "The process was told to exit");
      }
      for (String job : jobs) {
        jobTracker.awaitEnd(job, TIME_TO_ABORT);
      }
    } catch (IOException | InterruptedException e) {
      LOG.warn("Cannot wait for jobs to abort: {}", e.toString());
    } finally {
      scratchSpace.delete();
    }
  }
}
