package io.millrace.mapreduce.client;

import io.millrace.core.tracker.JobTracker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.ShutdownHookManager;
import org.jspecify.annotations.Nullable;

/** The live and the latest jobs of this process, and the threads that see each one to its end. */
final class SubmittedJobs {
  /** As many as the jobtracker remembers. */
  private static final int ENDED_JOBS = 1000;

  /** Fewer, since each takes some hundred kilobytes. */
  private static final int ENDED_CONFIGURATIONS = 32;

  /** After the cluster has killed the live jobs, and before a job jar's classes are deleted. */
  private static final int SHUTDOWN_PRIORITY = FileSystem.SHUTDOWN_HOOK_PRIORITY + 5;

  private static final long SHUTDOWN_SECONDS = 60;

  private final Map<String, SubmittedJob> jobs = new ConcurrentHashMap<>();
  private final List<SubmittedJob> ended = new ArrayList<>();
  private final List<SubmittedJob> attended = new ArrayList<>();
  private boolean delaysExit;

  @Nullable SubmittedJob get(String id) {
    return jobs.get(id);
  }

  /** An embedded job keeps the process alive, even if its driver returns without waiting. */
  synchronized void attend(SubmittedJob job, JobTracker tracker) {
    jobs.put(job.id(), job);
    Runnable attendance =
        () -> {
          try {
            job.seeToEnd(tracker);
          } finally {
            retire(job);
          }
        };
    Thread attendant = new Thread(null, attendance, "millrace " + job.id(), 0, false);
    attendant.setDaemon(!job.keepsProcessAlive());
    attended.add(job);
    attendant.start();
    if (job.announcesEnd() && !delaysExit) {
      // Most drivers call System.exit the moment they hear that the job has ended.
      delaysExit = true;
      ShutdownHookManager.get()
          .addShutdownHook(
              this::awaitAttendants, SHUTDOWN_PRIORITY, SHUTDOWN_SECONDS, TimeUnit.SECONDS);
    }
  }

  private synchronized void retire(SubmittedJob job) {
    attended.remove(job);
    notifyAll();
    ended.add(job);
    if (ended.size() > ENDED_CONFIGURATIONS) {
      ended.get(ended.size() - ENDED_CONFIGURATIONS - 1).forgetConfiguration();
    }
    if (ended.size() > ENDED_JOBS) {
      jobs.remove(ended.remove(0).id());
    }
  }

  private synchronized void awaitAttendants() {
    try {
      while (attended.stream().anyMatch(SubmittedJob::endsBeforeExit)) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
