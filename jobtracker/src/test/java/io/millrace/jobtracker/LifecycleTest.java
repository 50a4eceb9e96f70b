package io.millrace.jobtracker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.core.graph.JobSpec;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.TaskStatus;
import io.millrace.core.tracker.Worker;
import java.io.IOException;
import org.junit.Test;

public class LifecycleTest {
  private final HandFedCluster cluster = new HandFedCluster();
  private final Scheduler scheduler = cluster.scheduler;
  private final JobBuilder job = new JobBuilder("job");

  @Test
  public void jobEndsOnlyAfterSetupStagesCommitAndEveryWorkersClosing() throws IOException {
    cluster.addWorker("a", 1);
    cluster.addWorker("b", 1);
    cluster.start(job.stages(2));
    cluster.succeed("0.0", "0.1", "commit");
    assertThat(cluster.takeCommands())
        .containsExactly(
            "a open",
            "a launch setup",
            "b open",
            "b launch 0.0",
            "a launch 0.1",
            "a launch commit",
            "a close",
            "b close");
    scheduler.report("a", new Report.JobClosed("job"));
    assertThat(cluster.status().state()).isEqualTo(JobStatus.State.RUNNING);
    cluster.lose("b");
    assertThat(cluster.takeCommands()).containsExactly("job SUCCEEDED");
  }

  @Test
  public void stagesWithoutTasksHoldNothingUp() throws IOException {
    cluster.addWorker("a", 1);
    cluster.start(job.stages(0, 1, 0).pipelined(0, 1).materialized(1, 2));
    assertThat(cluster.finish()).containsExactly("1.0", "commit");
    assertThat(cluster.status().stages()).allMatch(stage -> stage.progress() == 1);
  }

  @Test
  public void killedJobAbortsOnlyAfterItsAttemptsHaveEnded() throws IOException {
    cluster.addWorker("a", 3);
    cluster.start(job.stages(1, 1).pipelined(0, 1));
    cluster.takeCommands();
    scheduler.kill("job", "Interrupted");
    cluster.obeyKill("1.0");
    assertThat(cluster.takeCommands()).containsExactly("a kill 1.0", "a kill 0.0");
    assertThat(cluster.finish()).containsExactly("0.0", "abort-killed");
    assertEnded(JobStatus.State.KILLED, "Interrupted");
    assertThat(cluster.job().tasks(0).get(0).state()).isEqualTo(TaskStatus.State.KILLED);
  }

  @Test
  public void jobKilledBeforeSetupNeedsNoAbort() throws IOException {
    scheduler.submit(job.stages(1).build());
    scheduler.kill("job", "Interrupted");
    assertEnded(JobStatus.State.KILLED, "Interrupted");
  }

  @Test
  public void failedSetupIsAbortedAndFailedAbortIsMentioned() throws IOException {
    cluster.addWorker("a", 1);
    scheduler.submit(job.stages(1).build());
    cluster.fail("setup", "no space");
    cluster.fail("abort-failed", "read-only");
    cluster.answerClosings();
    assertEnded(
        JobStatus.State.FAILED,
        "The job's setup failed: no space\nThe job's abort failed too: read-only");
  }

  @Test
  public void failedCommitIsAborted() throws IOException {
    cluster.addWorker("a", 1);
    cluster.start(job);
    cluster.fail("commit", "no space");
    assertThat(cluster.finish()).containsExactly("abort-failed");
    assertEnded(JobStatus.State.FAILED, "The job's commit failed: no space");
  }

  @Test
  public void commitThatHasBegunIgnoresKillAndFail() throws IOException {
    cluster.addWorker("a", 1);
    cluster.start(job);
    scheduler.kill("job", "Interrupted");
    scheduler.fail("job", "Broken");
    assertThat(cluster.finish()).containsExactly("commit");
    assertEnded(JobStatus.State.SUCCEEDED, "");
  }

  @Test
  public void workerLostDuringCommitLeavesTheOutcomeUnknown() throws IOException {
    cluster.addWorker("a", 1);
    cluster.start(job);
    cluster.addWorker("b", 1);
    cluster.lose("a");
    cluster.fail("confirm", "no marker");
    assertThat(cluster.finish()).containsExactly("abort-failed");
    assertEnded(
        JobStatus.State.FAILED,
        "The outcome of the job's commit is unknown."
            + " Tasktracker a on host-a was lost: no heartbeat");
  }

  @Test
  public void commitThatIsLostFromSightButConfirmedSucceeds() throws IOException {
    cluster.addWorker("a", 1);
    cluster.start(job);
    cluster.lose("a");
    cluster.addWorker("b", 1);
    assertThat(cluster.finish()).containsExactly("confirm");
    assertEnded(JobStatus.State.SUCCEEDED, "");
  }

  @Test
  public void setupThatKeepsLosingItsWorkerFailsTheJob() throws IOException {
    scheduler.submit(job.build());
    for (int i = 0; i < 4; i++) {
      cluster.addWorker("w" + i, 1);
      assertThat(cluster.running()).containsExactly("setup");
      cluster.lose("w" + i);
    }
    cluster.addWorker("last", 1);
    assertThat(cluster.finish()).containsExactly("abort-failed");
    assertThat(cluster.status().failure()).startsWith("The job's setup failed: Tasktracker w3");
  }

  @Test
  public void processJobWithoutWorkerWaitsUntilFailedFromOutside() throws IOException {
    cluster.addWorker("shared", 1);
    scheduler.register(new Worker("own", "host", "rack", 1, "", "job"));
    cluster.start(job.stages(1).inProcesses());
    cluster.lose("own");
    assertThat(cluster.running()).isEmpty();
    assertThat(cluster.status().hasEnded()).isFalse();
    scheduler.fail("job", "No process starts");
    assertThat(cluster.status().state()).isEqualTo(JobStatus.State.FAILED);
    assertThat(cluster.status().failure()).startsWith("No process starts\nNo tasktracker was left");
  }

  @Test
  public void outputIsRefusedToOthersUntilItsJobHasEnded() throws IOException {
    JobSpec rival = new JobBuilder("rival").output("file:/out").build();
    scheduler.submit(job.output("file:/out").build());
    assertThatThrownBy(() -> scheduler.submit(rival))
        .hasMessage("Output directory file:/out is being written by job job");
    scheduler.kill("job", "Interrupted");
    assertThat(scheduler.submit(rival).hasEnded()).isFalse();
    assertThatThrownBy(() -> scheduler.submit(job.build())).hasMessage("The job id job is taken");
  }

  @Test
  public void jobThatMayRunNoAttemptIsRefused() {
    assertThatThrownBy(() -> scheduler.submit(job.maxRunning(0).build()))
        .hasMessage("Job job cannot run with 0 attempts at once");
  }

  @Test
  public void onlyTheNewestEndedJobsAreKept() throws IOException {
    for (int i = 0; i <= JobArchive.MAX_JOBS; i++) {
      scheduler.submit(new JobBuilder("j" + i).build());
      scheduler.kill("j" + i, "Interrupted");
    }
    assertThat(scheduler.jobs()).hasSize(JobArchive.MAX_JOBS);
    assertThat(scheduler.job("j0")).isNull();
  }

  private void assertEnded(JobStatus.State state, String failure) {
    assertThat(cluster.status().state()).isEqualTo(state);
    assertThat(cluster.status().failure()).isEqualTo(failure);
  }
}
