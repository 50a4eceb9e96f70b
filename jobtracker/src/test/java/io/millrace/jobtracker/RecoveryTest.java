package io.millrace.jobtracker;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.graph.Storage;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Report;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.junit.Test;

public class RecoveryTest {
  private final HandFedCluster cluster = new HandFedCluster();
  private final JobBuilder job = new JobBuilder("job");

  /** Leaves 0.0 finished on worker a, 0.1 finished on b, and both consumers running on b. */
  private void reachConsumers(Storage storage) throws IOException {
    cluster.addWorker("a", 1);
    cluster.addWorker("b", 2);
    job.stage(List.of(JobBuilder.on("host-a", "rack"), JobBuilder.on("host-b", "rack")));
    job.stage(Collections.nCopies(2, JobBuilder.on("host-b", "rack")));
    cluster.start(job.edge(0, 1, storage));
    cluster.succeed("0.0", "0.1");
    cluster.takeCommands();
  }

  @Test
  public void lostPagesAreRecomputedAndASuccessThatCrossesTheKillIsVoid() throws IOException {
    reachConsumers(Storage.PIPELINED);
    cluster.lose("a");
    assertThat(cluster.takeCommands())
        .containsExactly("b kill 1.0", "b kill 1.1", "b news [0.0 WITHDRAWN]");
    cluster.succeed("1.0", "1.1");
    assertThat(cluster.finish()).containsExactly("0.0", "1.0", "1.1", "commit");
  }

  @Test
  public void consumerThatFinishedOnTheLostPagesRunsAgainAndCountsOnce() throws IOException {
    reachConsumers(Storage.PIPELINED);
    cluster.succeed("1.0");
    cluster.lose("a");
    cluster.obeyKill("1.1");
    assertThat(cluster.finish()).containsExactlyInAnyOrder("0.0", "1.0", "1.1", "commit");
    assertThat(cluster.job().counters()).isEqualTo(HandFedCluster.records(40));
  }

  @Test
  public void consumerThatCommittedOnTheLostPagesFailsTheJob() throws IOException {
    reachConsumers(Storage.PIPELINED);
    cluster.requestCommit("1.0");
    cluster.succeed("1.0");
    cluster.lose("a");
    assertCannotBeUndone();
  }

  @Test
  public void commitThatCrossesTheKillFailsTheJob() throws IOException {
    reachConsumers(Storage.PIPELINED);
    cluster.requestCommit("1.0");
    cluster.lose("a");
    cluster.succeed("1.0");
    assertCannotBeUndone();
  }

  @Test
  public void lostPagesThatNobodyWillReadAreNotRecomputed() throws IOException {
    reachConsumers(Storage.PIPELINED);
    cluster.succeed("1.0");
    cluster.requestCommit("1.1");
    cluster.lose("a");
    assertThat(cluster.finish()).containsExactly("1.1", "commit");
  }

  @Test
  public void materializedWorkSurvivesItsWorker() throws IOException {
    reachConsumers(Storage.MATERIALIZED);
    cluster.lose("a");
    assertThat(cluster.takeCommands()).isEmpty();
    assertThat(cluster.finish()).containsExactly("1.0", "1.1", "commit");
  }

  @Test
  public void releasedEdgesAreRecomputedBackToTheSource() throws IOException {
    cluster.addWorker("a", 1);
    cluster.start(job.stages(1, 1, 1).pipelined(0, 1).pipelined(1, 2));
    cluster.succeed("0.0");
    AttemptId middle = cluster.id("1.0");
    cluster.succeed("1.0");
    cluster.end("2.0", id -> new Report.InputLost(id, middle, "bad checksum"));
    assertThat(cluster.finish()).containsExactly("0.0", "1.0", "2.0", "commit");
  }

  @Test
  public void pagesThatStayUnreadableFailTheJob() throws IOException {
    cluster.addWorker("a", 1);
    cluster.start(job.policy(1, 0).stages(1, 1).materialized(0, 1));
    for (int i = 0; i < Endings.EXTRA_OUTPUT_LOSSES + 2; i++) {
      AttemptId producer = cluster.id("0.0");
      cluster.succeed("0.0");
      cluster.end("1.0", id -> new Report.InputLost(id, producer, "bad checksum"));
    }
    assertThat(cluster.finish()).containsExactly("abort-failed");
    assertThat(cluster.status().failure())
        .isEqualTo("The output of s0 task 0 was unreadable 5 times. The last time: bad checksum");
  }

  @Test
  public void producersOwnFailureIsReportedEvenIfAConsumerNoticesFirst() throws IOException {
    cluster.addWorker("a", 2);
    cluster.start(job.policy(1, 0).stages(1, 1).pipelined(0, 1));
    AttemptId producer = cluster.id("0.0");
    cluster.end("1.0", id -> new Report.InputLost(id, producer, "broke off"));
    cluster.fail("0.0", "boom");
    cluster.finish();
    assertThat(cluster.status().failure()).isEqualTo("s0 task 0 failed: boom");
  }

  private void assertCannotBeUndone() {
    assertThat(cluster.finish()).endsWith("abort-failed");
    assertThat(cluster.status().failure())
        .startsWith("s1 task 0 has committed its output, which cannot be undone")
        .endsWith("s0 task 0 was withdrawn: Its pages were lost with tasktracker a");
  }
}
