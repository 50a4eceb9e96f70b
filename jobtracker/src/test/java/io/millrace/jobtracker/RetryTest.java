package io.millrace.jobtracker;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.AttemptOutcome;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.Report;
import java.io.IOException;
import org.junit.Before;
import org.junit.Test;

public class RetryTest {
  private final HandFedCluster cluster = new HandFedCluster();
  private final JobBuilder job = new JobBuilder("job");

  @Before
  public void addWorker() {
    cluster.addWorker("a", 2);
  }

  @Test
  public void taskThatUsesUpItsAttemptsFailsTheJob() throws IOException {
    cluster.start(job.stages(1));
    for (int i = 0; i < 4; i++) {
      cluster.fail("0.0", "boom " + i);
    }
    assertFails("s0 task 0 failed 4 times. The last attempt: boom 3");
    assertThat(cluster.job().tasks(0).get(0).diagnostics()).hasSize(4);
    assertThat(cluster.job().outcomes(1, 2))
        .extracting(AttemptOutcome::diagnostics)
        .containsExactly("boom 1", "boom 2");
  }

  @Test
  public void fatalFailureIsNeitherRetriedNorTolerated() throws IOException {
    cluster.start(job.policy(4, 1).stages(1));
    cluster.end("0.0", id -> new Report.Failed(id, "half published", true));
    assertFails("s0 task 0 failed and cannot be tried again: half published");
  }

  @Test
  public void consumersGoOnWithoutToleratedTasksUpToTheLimit() throws IOException {
    cluster.start(job.policy(1, 1).stages(2, 1).pipelined(0, 1));
    cluster.fail("0.0", "first");
    assertThat(cluster.takeCommands())
        .endsWith("a news [0.0 SKIPPED, 0.1 RUNNING]", "a launch 1.0");
    cluster.fail("0.1", "second");
    assertFails("s0 task 1 failed: second");
  }

  @Test
  public void killedAttemptIsFreeUnlessTheClientSaysOtherwise() throws IOException {
    cluster.start(job.policy(1, 0).stages(1));
    AttemptId first = cluster.id("0.0");
    assertThat(cluster.scheduler.kill(first, false)).isTrue();
    cluster.fail("0.0", "interrupted");
    assertThat(cluster.scheduler.kill(first, true)).isFalse();
    assertThat(cluster.scheduler.kill(cluster.id("0.0"), true)).isTrue();
    cluster.obeyKill("0.0");
    assertFails("s0 task 0 failed: A client stopped it");
  }

  @Test
  public void taskThatKeepsCrashingWorkersFailsTheJob() throws IOException {
    cluster.start(job.policy(1, 0).stages(1));
    for (int i = 0; i <= Endings.FREE_INTERRUPTIONS; i++) {
      cluster.lose(cluster.workerOf("0.0"));
      cluster.addWorker("w" + i, 1);
    }
    assertFails("s0 task 0 failed: Tasktracker w2 on host-w2 was lost: no heartbeat");
  }

  @Test
  public void countersAndProgressFollowTheCurrentAttemptOfEachTask() throws IOException {
    cluster.start(job.stages(2));
    cluster.succeed("0.0");
    cluster.scheduler.report(
        "a", new Report.Progress(cluster.id("0.1"), 0.5f, "half", HandFedCluster.records(5)));
    assertThat(cluster.job().counters()).isEqualTo(HandFedCluster.records(15));
    assertThat(cluster.status().stages().get(0).progress()).isEqualTo(0.75f);
    cluster.now += 7;
    cluster.fail("0.1", "boom");
    assertThat(cluster.job().counters()).isEqualTo(HandFedCluster.records(10));
    cluster.finish();
    assertThat(cluster.job().counters()).isEqualTo(HandFedCluster.records(20));
    assertThat(cluster.status().stages())
        .containsExactly(new JobStatus.StageStatus(1, 0, 3, 1, 0, 0, 0, 7));
  }

  @Test
  public void commitWaitsForProducersAndFollowsTheirNews() throws IOException {
    cluster.start(job.stages(1, 1).pipelined(0, 1));
    cluster.takeCommands();
    cluster.requestCommit("1.0");
    assertThat(cluster.takeCommands()).isEmpty();
    cluster.succeed("0.0");
    assertThat(cluster.takeCommands()).containsExactly("a news [0.0 FINISHED]", "a grant 1.0");
  }

  @Test
  public void commitIsGrantedAgainOnlyAfterItsHolderHasEnded() throws IOException {
    cluster.start(job.stages(1));
    cluster.requestCommit("0.0");
    cluster.takeCommands();
    cluster.scheduler.kill(cluster.id("0.0"), false);
    assertThat(cluster.takeCommands()).containsExactly("a kill 0.0");
    cluster.obeyKill("0.0");
    cluster.requestCommit("0.0");
    assertThat(cluster.takeCommands()).containsExactly("a launch 0.0 after [0]", "a grant 0.0");
  }

  @Test
  public void commitThatOutrunsAClientsKillCounts() throws IOException {
    cluster.start(job.stages(1));
    cluster.requestCommit("0.0");
    cluster.scheduler.kill(cluster.id("0.0"), true);
    assertThat(cluster.finish()).containsExactly("0.0", "commit");
  }

  @Test
  public void taskThatMayHaveCommittedIsNotSkipped() throws IOException {
    cluster.start(job.policy(1, 1).stages(1));
    cluster.requestCommit("0.0");
    cluster.lose("a");
    cluster.addWorker("b", 1);
    cluster.fail("0.0", "boom");
    assertFails("s0 task 0 failed: boom");
  }

  private void assertFails(String failure) {
    assertThat(cluster.finish()).endsWith("abort-failed");
    assertThat(cluster.status().failure()).isEqualTo(failure);
  }
}
