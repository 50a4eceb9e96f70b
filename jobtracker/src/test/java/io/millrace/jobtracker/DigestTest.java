package io.millrace.jobtracker;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.Worker;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.junit.Before;
import org.junit.Test;

public class DigestTest {
  private static final long SAME = 1;
  private static final long OTHER = 2;

  private final HandFedCluster cluster = new HandFedCluster(true);

  /** Leaves 0.0 finished on worker a, 0.1 finished on b, and both consumers running on b. */
  @Before
  public void reachConsumers() throws IOException {
    cluster.addWorker("a", 1);
    cluster.addWorker("b", 2);
    cluster.start(
        new JobBuilder("job")
            .stage(List.of(JobBuilder.on("host-a", "rack"), JobBuilder.on("host-b", "rack")))
            .stage(Collections.nCopies(2, JobBuilder.on("host-b", "rack")))
            .pipelined(0, 1));
    cluster.succeedWith(SAME, "0.0", "0.1");
    cluster.takeCommands();
  }

  @Test
  public void consumersThatHaveReadTheLostPagesGoOnAndNothingRunsAgain() {
    cluster.lose("a");
    assertThat(cluster.takeCommands()).isEmpty();
    assertThat(cluster.finish()).containsExactly("1.0", "1.1", "commit");
  }

  @Test
  public void committedConsumerSurvivesAnEqualRecomputation() {
    commitOneConsumerAndMissThePages(false);
    cluster.succeedWith(SAME, "0.0");
    assertThat(cluster.finish()).containsExactly("1.1", "commit");
    assertThat(cluster.job().counters()).isEqualTo(HandFedCluster.records(40));
  }

  @Test
  public void anotherOutputRunsAConsumerAgainIfItsCommitCanBeReplaced() {
    commitOneConsumerAndMissThePages(true);
    cluster.succeedWith(OTHER, "0.0");
    assertThat(cluster.takeCommands()).contains("b launch 1.0 after [0]");
    assertThat(cluster.finish()).containsExactly("1.0", "1.1", "commit");
    assertThat(cluster.job().counters()).isEqualTo(HandFedCluster.records(40));
  }

  @Test
  public void anotherOutputFailsTheJobIfACommitCannotBeUndone() {
    commitOneConsumerAndMissThePages(false);
    cluster.succeedWith(OTHER, "0.0");
    assertThat(cluster.finish()).containsExactly("abort-failed");
    assertThat(cluster.status().failure())
        .contains("cannot be undone", "s0 task 0", "gave another");
  }

  @Test
  public void commitThatCannotBeUndoneWaitsForTheComparison() {
    cluster.lose("a");
    missThePages();
    cluster.takeCommands();
    cluster.requestCommit("1.0");
    assertThat(cluster.takeCommands()).isEmpty();
    cluster.succeedWith(SAME, "0.0");
    assertThat(cluster.takeCommands()).contains("b grant 1.0").doesNotContain("b kill 1.0");
  }

  @Test
  public void drainedWorkerLeavesOnlyWhenItsPagesHaveBeenRead() {
    cluster.scheduler.drain("a");
    cluster.succeed("1.0");
    assertThat(cluster.takeCommands()).doesNotContain("a may go");
    cluster.succeed("1.1");
    assertThat(cluster.takeCommands()).contains("a may go", "b launch commit");
    assertThat(cluster.scheduler.workers()).extracting(Worker::id).containsExactly("b");
  }

  private void commitOneConsumerAndMissThePages(boolean replaceable) {
    cluster.scheduler.report("b", new Report.CommitRequested(cluster.id("1.0"), replaceable));
    cluster.succeed("1.0");
    cluster.lose("a");
    missThePages();
  }

  private void missThePages() {
    cluster.end("1.1", id -> new Report.InputLost(id, new AttemptId("job", 0, 0, 0), "refused"));
  }
}
