package io.millrace.jobtracker;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.graph.FailurePolicy;
import io.millrace.core.graph.TaskInput;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.Report;
import java.io.IOException;
import java.util.Collections;
import org.junit.Test;

public class BadWorkerTest {
  private final HandFedCluster cluster = new HandFedCluster(true);
  private final JobBuilder job = new JobBuilder("job");

  @Test
  public void retryWaitsForAnotherWorker() throws IOException {
    startOnTwoWorkers(job.stages(2));
    cluster.fail(on("a"), "disk full");
    assertThat(cluster.running()).hasSize(1);
    cluster.succeed(on("b"));
    assertThat(cluster.running()).containsExactly(on("b"));
  }

  @Test
  public void workerThatKeepsFailingIsExcludedUnlessItIsTheLast() throws IOException {
    startOnTwoWorkers(job.stages(10));
    for (int i = 0; i < Exclusions.MAX_STRIKES; i++) {
      cluster.fail(on("a"), "disk full");
    }
    assertThat(cluster.running()).containsExactly(on("b"));
    cluster.lose("b");
    cluster.finish();
    assertThat(cluster.status().state()).isEqualTo(JobStatus.State.SUCCEEDED);
  }

  @Test
  public void fileIsWrittenAgainOnlyIfASecondWorkerCannotReadItEither() throws IOException {
    startOnTwoWorkers(job.stages(1, 1).materialized(0, 1));
    AttemptId producer = cluster.id("0.0");
    cluster.succeed("0.0");
    String first = cluster.workerOf("1.0");
    cluster.end("1.0", id -> new Report.InputLost(id, producer, "no route"));
    assertThat(cluster.workerOf("1.0")).isNotEqualTo(first);
    cluster.end("1.0", id -> new Report.InputLost(id, producer, "bad checksum"));
    assertThat(cluster.running()).containsExactly("0.0");
  }

  @Test
  public void stragglerGetsATwinElsewhereAndOnlyTheFasterCounts() throws IOException {
    leaveAStragglerOnB(true);
    cluster.pass(Stragglers.MIN_MILLIS);
    String slow = on("b");
    cluster.succeed(on("a"));
    assertThat(cluster.takeCommands()).containsExactly("a launch " + slow + "'", "b kill " + slow);
    assertThat(cluster.finish()).containsExactly(slow, "commit");
    assertThat(cluster.job().counters()).isEqualTo(HandFedCluster.records(20));
  }

  @Test
  public void noTwinIfTheJobForbidsIt() throws IOException {
    leaveAStragglerOnB(false);
    cluster.pass(100 * Stragglers.MIN_MILLIS);
    assertThat(cluster.takeCommands()).isEmpty();
  }

  @Test
  public void noTwinForTheHolderOfACommit() throws IOException {
    leaveAStragglerOnB(true);
    cluster.requestCommit(on("b"));
    cluster.pass(100 * Stragglers.MIN_MILLIS);
    assertThat(cluster.takeCommands()).containsExactly("b grant " + on("b"));
  }

  private void leaveAStragglerOnB(boolean speculative) throws IOException {
    FailurePolicy policy = new FailurePolicy(4, 0, 0, speculative);
    startOnTwoWorkers(
        job.stage(JobBuilder.stage(0, Collections.nCopies(2, TaskInput.NONE), policy)));
    cluster.succeed(on("a"));
    cluster.takeCommands();
  }

  private void startOnTwoWorkers(JobBuilder described) throws IOException {
    cluster.addWorker("a", 1);
    cluster.addWorker("b", 1);
    cluster.start(described);
  }

  private String on(String worker) {
    return cluster.running().stream()
        .filter(name -> cluster.workerOf(name).equals(worker))
        .findFirst()
        .orElseThrow();
  }
}
