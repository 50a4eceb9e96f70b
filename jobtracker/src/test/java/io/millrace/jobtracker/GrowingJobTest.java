package io.millrace.jobtracker;

import static io.millrace.jobtracker.HandFedCluster.JOB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.millrace.core.graph.Edge;
import io.millrace.core.graph.Extension;
import io.millrace.core.graph.FailurePolicy;
import io.millrace.core.graph.Output;
import io.millrace.core.graph.Payload;
import io.millrace.core.graph.Slice;
import io.millrace.core.graph.Storage;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.Report;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.Before;
import org.junit.Test;

/** Every stage here has one output, with the stage's own index and one partition. */
public class GrowingJobTest {
  private final HandFedCluster cluster = new HandFedCluster();
  private final Scheduler scheduler = cluster.scheduler;
  private int stages;

  @Before
  public void start() throws IOException {
    cluster.addWorker("a", 1);
    cluster.addWorker("b", 1);
    cluster.start(new JobBuilder(JOB).growing());
    cluster.takeCommands();
  }

  @Test
  public void anIdleJobWaitsUntilItIsSealed() throws IOException {
    add(0);
    assertThat(await(0)).isCompletedWithValue(List.of(List.of()));
    assertThat(cluster.finish()).isEmpty();
    scheduler.seal(JOB);
    assertThat(cluster.finish()).containsExactly("commit");
    assertThat(cluster.status().state()).isEqualTo(JobStatus.State.SUCCEEDED);
  }

  @Test
  public void aJobThatIsKilledBeforeItsSetupIsStillAborted() throws IOException {
    add(2);
    scheduler.submit(new JobBuilder("late").growing().build());
    scheduler.kill("late", "enough");
    assertThat(cluster.finish()).containsExactly("0.0", "0.1", "late:abort-killed");
  }

  @Test
  public void resultsComeInTheOrderOfTheTasksOnceAllHaveFinished() throws IOException {
    add(2);
    var answer = await(0);
    Payload first = Payload.of(new byte[] {1});
    Payload second = Payload.of(new byte[] {2});
    cluster.end("0.1", id -> new Report.Succeeded(id, "", List.of(), second, 0));
    assertThat(answer).isNotDone();
    cluster.end("0.0", id -> new Report.Succeeded(id, "", List.of(), first, 0));
    assertThat(answer).isCompletedWithValue(List.of(List.of(first, second)));
  }

  @Test
  public void aLostPartitionOfACacheRunsAgainAloneAndOnlyWhenItIsRead() throws IOException {
    String lost = cacheAndLoseSecondPartition();
    assertThat(cluster.finish()).isEmpty();
    add(1, new Edge(0, 1, List.of(Slice.ofProducer(0, 1))));
    assertThat(cluster.finish()).containsExactly("1.0");
    add(2, Edge.oneToOne(0, 2, 2));
    assertThat(cluster.finish()).containsExactly("0.1", "2.0", "2.1");
    assertThat(cluster.job().allOutcomes())
        .anyMatch(outcome -> outcome.diagnostics().endsWith("lost with tasktracker " + lost));
  }

  @Test
  public void awaitingAStageBringsBackItsLostPages() throws IOException {
    cacheAndLoseSecondPartition();
    var answer = await(0);
    assertThat(answer).isNotDone();
    assertThat(cluster.finish()).containsExactly("0.1");
    assertThat(answer).isCompleted();
  }

  @Test
  public void aReleasedWriterNeitherRunsAgainNorFailsTheJobWhenItsInputChanges()
      throws IOException {
    commitOnCacheAndLoseIt();
    release(1);
    add(1, Edge.oneToOne(0, 2, 1));
    assertThat(cluster.finish()).containsExactly("0.0", "2.0");
    assertThat(cluster.status().hasEnded()).isFalse();
  }

  @Test
  public void aHeldWriterFailsTheJobWhenItsInputChanges() throws IOException {
    commitOnCacheAndLoseIt();
    add(1, Edge.oneToOne(0, 2, 1));
    var answer = await(2);
    assertThat(cluster.takeCommands()).anyMatch(command -> command.endsWith("held 3"));
    assertThat(answer).isNotDone();
    assertThat(cluster.finish()).containsExactly("abort-failed");
    assertThat(answer).isCompletedWithValue(null);
    assertThat(cluster.status().failure()).contains("cannot be undone");
  }

  @Test
  public void aConsumerWaitsOnlyForTheProducersOfItsSlice() throws IOException {
    add(Storage.MATERIALIZED, 2);
    add(2, Edge.oneToOne(0, 1, 2));
    cluster.succeed("0.1");
    assertThat(cluster.running()).containsExactly("0.0", "1.1");
  }

  @Test
  public void aFreeWorkerGetsTheTaskWhosePartitionItHolds() throws IOException {
    add(2);
    String holder = cluster.workerOf("0.1");
    cluster.succeed("0.0", "0.1");
    add(2);
    add(2, Edge.oneToOne(0, 2, 2));
    cluster.succeed(cluster.workerOf("1.0").equals(holder) ? "1.0" : "1.1");
    assertThat(cluster.workerOf("2.1")).isEqualTo(holder);
  }

  @Test
  public void aReleasedStageRunsOnlyAsFarAsItIsRead() throws IOException {
    add(4);
    add(1, new Edge(0, 1, List.of(Slice.ofProducer(3, 1))));
    release(0);
    assertThat(cluster.takeCommands()).filteredOn(command -> command.contains("kill")).hasSize(2);
    cluster.obeyKill("0.0");
    cluster.end("0.1", id -> new Report.Failed(id, "while it was stopped", true));
    assertThat(cluster.finish()).containsExactly("0.3", "1.0");
  }

  @Test
  public void aReleasedStageLosesItsPagesAfterItsReadersAndIsForgottenAfterItsHeirs()
      throws IOException {
    add(1);
    add(1, Edge.oneToOne(0, 1, 1));
    release(0);
    cluster.succeed("0.0");
    assertThat(cluster.takeCommands()).noneMatch(command -> command.contains("release"));
    cluster.succeed("1.0");
    assertThat(cluster.takeCommands()).containsExactlyInAnyOrder("a release 0", "b release 0");
    release(1);
    assertThat(cluster.takeCommands()).containsSubsequence("a forget 1", "a forget 0");
    assertThat(cluster.job().counters()).isEqualTo(HandFedCluster.records(20));
  }

  @Test
  public void aLateWorkerLearnsOnlyOfTheStagesThatAreNotForgotten() throws IOException {
    checkpointAndForgetItsSource();
    add(3);
    cluster.takeCommands();
    cluster.addWorker("c", 1);
    assertThat(cluster.takeCommands())
        .containsExactly("c open", "c add 1", "c add 2", "c launch 2.2");
  }

  @Test
  public void anUnreadableCheckpointWhoseSourceIsForgottenFailsTheJob() throws IOException {
    checkpointAndForgetItsSource();
    add(1, Edge.oneToOne(1, 2, 1));
    // The first complaint is free, since it may be the fault of the reader's worker.
    for (int i = 0; i <= FailurePolicy.DEFAULT.maxAttempts(); i++) {
      cluster.end("2.0", id -> new Report.InputLost(id, new AttemptId(JOB, 1, 0, 0), "bad sum"));
    }
    assertThat(cluster.finish()).containsExactly("abort-failed");
    assertThat(cluster.status().failure())
        .contains("output of s1 task 0 is unreadable, and cannot be computed again")
        .endsWith("bad sum");
  }

  @Test
  public void aRepeatedExtensionIsIgnoredAndOneThatDoesNotFitChangesNothing() throws IOException {
    add(1);
    scheduler.extend(JOB, new Extension(0, List.of(JobBuilder.stage(0, 5)), List.of(), List.of()));
    assertThatIOException()
        .isThrownBy(() -> add(2, Edge.oneToOne(0, 1, 2)))
        .withMessageContaining("reads producers [1, 2) and partitions [0, 1) of an output with 1");
    assertThatIOException()
        .isThrownBy(() -> scheduler.extend(JOB, new Extension(7, List.of(), List.of(), List.of())))
        .withMessageContaining("its next stage is 1, not 7");
    assertThat(cluster.finish()).containsExactly("0.0");
    release(0);
    assertThatIOException()
        .isThrownBy(() -> add(1, Edge.oneToOne(0, 1, 1)))
        .withMessageContaining("unknown or released");
    assertThatIOException().isThrownBy(() -> await(0)).withMessageContaining("released");
    assertThatIOException().isThrownBy(() -> release(1)).withMessageContaining("has no stage 1");
  }

  @Test
  public void aClaimedDirectoryIsRefusedToOthersUntilItIsReplaced() throws IOException {
    scheduler.claim(JOB, List.of("file:/x"));
    scheduler.claim(JOB, List.of("file:/x", "file:/y"));
    JobBuilder other = new JobBuilder("other").output("file:/x");
    assertThatIOException().isThrownBy(() -> scheduler.submit(other.build()));
    scheduler.claim(JOB, List.of());
    scheduler.submit(other.build());
    assertThatIOException()
        .isThrownBy(() -> scheduler.claim(JOB, List.of("file:/x")))
        .withMessageContaining("written by job other");
    assertThatIOException()
        .isThrownBy(() -> scheduler.seal("other"))
        .withMessageContaining("growing");
  }

  /** Work for each event that grew with the stages would take minutes. */
  @Test(timeout = 30_000)
  public void aLongIterationCostsNoMoreForEachStepAndItsWholeLineageCanBeWithdrawn()
      throws IOException {
    int last = 30_000;
    add(1);
    cluster.finish();
    for (int stage = 1; stage <= last; stage++) {
      add(1, Edge.oneToOne(stage - 1, stage, 1));
      release(stage - 1);
      cluster.finish();
    }
    cluster.lose("a");
    cluster.lose("b");
    cluster.addWorker("c", 1);
    var answer = await(last);
    assertThat(cluster.running()).containsExactly("0.0");
    release(last);
    cluster.obeyKill("0.0");
    assertThat(answer).isCompletedExceptionally();
    assertThat(cluster.takeCommands()).endsWith("c forget 0");
  }

  private String cacheAndLoseSecondPartition() throws IOException {
    add(2);
    String holder = cluster.workerOf("0.1");
    cluster.finish();
    cluster.lose(holder);
    return holder;
  }

  private void commitOnCacheAndLoseIt() throws IOException {
    add(1);
    String holder = cluster.workerOf("0.0");
    add(1, Edge.oneToOne(0, 1, 1));
    cluster.succeed("0.0");
    cluster.requestCommit("1.0");
    cluster.succeed("1.0");
    cluster.lose(holder);
  }

  private void checkpointAndForgetItsSource() throws IOException {
    add(1);
    add(Storage.MATERIALIZED, 1, Edge.oneToOne(0, 1, 1));
    release(0);
    cluster.finish();
  }

  private void add(int tasks, Edge... edges) throws IOException {
    add(Storage.PIPELINED, tasks, edges);
  }

  private void add(Storage storage, int tasks, Edge... edges) throws IOException {
    List<Output> output = List.of(new Output(stages, 1, storage));
    scheduler.extend(
        JOB,
        new Extension(stages, List.of(JobBuilder.stage(stages, tasks)), output, List.of(edges)));
    stages++;
  }

  private CompletableFuture<List<List<Payload>>> await(int stage) throws IOException {
    return scheduler.awaitResults(JOB, List.of(stage));
  }

  private void release(int stage) throws IOException {
    scheduler.release(JOB, List.of(stage));
  }
}
