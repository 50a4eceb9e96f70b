package io.millrace.cli;

import io.millrace.cluster.remote.RemoteCluster;
import io.millrace.core.tracker.AttemptOutcome;
import io.millrace.core.tracker.Counter;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.JobTracker;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Lists, shows and kills the jobs of a standalone cluster, of either API. */
final class JobCommand extends ClusterCommand {
  private static final Duration KILL_WAIT = Duration.ofSeconds(30);
  private static final String ROW = "%-36s %-10s %8s  %-20s %s%n";

  @Override
  public String name() {
    return "job";
  }

  @Override
  public String arguments() {
    return "list|status|kill|logs [ID]";
  }

  @Override
  public String summary() {
    return "Look at a cluster's jobs, or kill one";
  }

  @Override
  void run(ClusterOptions options) throws CommandException, IOException, InterruptedException {
    List<String> words = options.words();
    boolean aboutOne = words.size() == 2 && words.get(0).matches("status|kill|logs");
    if (!aboutOne && !words.equals(List.of("list"))) {
      throw CommandException.usage(this);
    }
    RemoteCluster cluster = RemoteCluster.at(options.withJobTracker());
    JobTracker tracker = cluster.jobTracker();
    switch (words.get(0)) {
      case "list" -> list(tracker.jobs());
      case "status" -> status(tracker, find(tracker, words.get(1), Duration.ZERO));
      case "kill" -> kill(tracker, find(tracker, words.get(1), Duration.ZERO));
      default -> logs(cluster, words.get(1));
    }
  }

  private static JobStatus find(JobTracker tracker, String id, Duration wait)
      throws IOException, InterruptedException {
    JobStatus job = tracker.awaitEnd(id, wait);
    if (job == null) {
      throw unknown(id);
    }
    return job;
  }

  private static IOException unknown(String id) {
    return new IOException("the jobtracker knows no job " + id);
  }

  private static void list(List<JobStatus> jobs) {
    System.out.printf(ROW, "JOB", "STATE", "PROGRESS", "STARTED", "NAME");
    for (JobStatus job : jobs) {
      double progress =
          job.stages().stream().mapToDouble(JobStatus.StageStatus::progress).average().orElse(0);
      System.out.printf(
          ROW,
          job.id(),
          job.state(),
          percent(job.state() == JobStatus.State.SUCCEEDED ? 1 : progress),
          Instant.ofEpochSecond(job.startMillis() / 1000),
          job.name().replaceAll("\\p{Cc}", " "));
    }
  }

  private static void status(JobTracker tracker, JobStatus job)
      throws IOException, InterruptedException {
    list(List.of(job));
    if (!job.failure().isEmpty()) {
      System.out.println(job.failure());
    }
    int index = 0;
    for (JobStatus.StageStatus stage : job.stages()) {
      System.out.printf(
          "Stage %d: %s. Attempts: %d launched, %d running, %d failed, %d killed,"
              + " %d data-local, %d rack-local%n",
          index++,
          percent(stage.progress()),
          stage.launched(),
          stage.running(),
          stage.failed(),
          stage.killed(),
          stage.hostLocal(),
          stage.rackLocal());
    }
    for (Counter counter : tracker.counters(job.id())) {
      System.out.printf("%s: %s=%d%n", counter.groupLabel(), counter.label(), counter.value());
    }
  }

  private static void kill(JobTracker tracker, JobStatus job)
      throws IOException, InterruptedException {
    tracker.kill(job.id(), "Killed by millrace job kill");
    JobStatus.State state = find(tracker, job.id(), KILL_WAIT).state();
    if (state == JobStatus.State.RUNNING) {
      throw new IOException(job.id() + " was told to stop, but has not ended yet");
    } else if (job.hasEnded() || state != JobStatus.State.KILLED) {
      throw new IOException(job.id() + " had already ended: " + state);
    }
    System.out.println("Killed " + job.id());
  }

  private static void logs(RemoteCluster cluster, String id)
      throws IOException, InterruptedException {
    if (cluster.gateway().userOf(id) == null) {
      throw unknown(id);
    }
    long offset = 0;
    long copied;
    do {
      copied = cluster.gateway().readLog(id, offset).open().transferTo(System.out);
      offset += copied;
    } while (copied > 0);
    for (AttemptOutcome outcome : cluster.jobTracker().outcomes(id, 0, Integer.MAX_VALUE)) {
      if (!outcome.diagnostics().isEmpty()) {
        System.out.printf(
            "==> %s on %s: %s <==%n%s%n",
            outcome.attempt(), outcome.host(), outcome.result(), outcome.diagnostics().strip());
      }
    }
    System.out.flush();
  }

  private static String percent(double fraction) {
    return (int) (100 * fraction) + "%";
  }
}
