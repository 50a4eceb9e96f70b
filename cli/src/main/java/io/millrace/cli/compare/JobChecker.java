package io.millrace.cli.compare;

import io.millrace.cli.compare.records.Findings;
import io.millrace.cli.compare.records.Printable;
import io.millrace.cli.compare.records.Verdict;
import io.millrace.core.tracker.JobStatus;
import io.millrace.mapreduce.client.JobWatcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobID;
import org.jspecify.annotations.Nullable;

/**
 * Checks the driver's jobs one at a time, so that no run is timed beside another. Stock Hadoop goes
 * first, and the outputs are compared before the driver learns that the job has ended.
 */
final class JobChecker extends JobWatcher {
  private final Path workspace;
  private final Report report;
  private final Semaphore turn = new Semaphore(1, true);
  private @Nullable Running running;

  private record Running(String id, Report.Entry entry, @Nullable JobCheck check) {}

  JobChecker(Path scratch) {
    workspace = scratch.resolve("job");
    report = new Report(scratch);
  }

  @Override
  protected void starting(Submission job) throws IOException, InterruptedException {
    Report.Entry entry =
        report.add(
            job.id(), job.conf().getJobName(), "The driver exited before the job was compared");
    turn.acquire();
    boolean started = false;
    try {
      JobCheck check = runOnStockHadoop(job, entry);
      synchronized (this) {
        running = new Running(job.id().toString(), entry, check);
      }
      started = true;
    } finally {
      if (!started) {
        endTurn();
      }
    }
  }

  /** Trouble with the check must not keep the real job from running. */
  private @Nullable JobCheck runOnStockHadoop(Submission job, Report.Entry entry)
      throws InterruptedException {
    String obstacle;
    try {
      obstacle = Obstacles.toChecking(job.conf());
      if (obstacle == null) {
        return JobCheck.begin(job, Files.createDirectories(workspace));
      }
    } catch (IOException | RuntimeException e) {
      obstacle = "Stock Hadoop could not be run: " + Printable.of(e.toString());
    }
    entry.write(new Findings().add(Verdict.NOT_CHECKED, obstacle));
    return null;
  }

  @Override
  protected synchronized void refused(JobID id, Throwable reason) {
    Running job = take(id.toString());
    if (job != null) {
      conclude(job, check -> check.failed(reason.toString()));
    }
  }

  @Override
  protected synchronized void ended(JobStatus status) {
    Running job = take(status.id());
    if (job != null) {
      conclude(job, check -> check.ended(status));
    }
  }

  @Override
  protected void heldBack(JobID id, JobConf conf) {
    report.add(id, conf.getJobName(), "It is part of a workflow, which runs as one graph");
  }

  private @Nullable Running take(String id) {
    Running job = running;
    if (job == null || !job.id().equals(id)) {
      return null;
    }
    running = null;
    return job;
  }

  private void conclude(Running job, Function<JobCheck, Findings> judge) {
    try {
      JobCheck check = job.check();
      if (check != null) {
        job.entry().write(judge.apply(check));
      }
    } finally {
      endTurn();
    }
  }

  private void endTurn() {
    FileUtil.fullyDelete(workspace.toFile(), true);
    turn.release();
  }
}
