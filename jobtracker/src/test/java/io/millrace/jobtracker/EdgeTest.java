package io.millrace.jobtracker;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.Test;

public class EdgeTest {
  private final HandFedCluster cluster = new HandFedCluster();
  private final JobBuilder job = new JobBuilder("job");

  @Test
  public void pipelinedConsumerStartsOnceEveryProducerRunsAndNewsComesAsDeltas()
      throws IOException {
    cluster.addWorker("a", 2);
    cluster.start(job.stages(3, 2).pipelined(0, 1));
    cluster.takeCommands();
    cluster.succeed("0.0", "0.1", "0.2", "1.0", "1.1");
    assertThat(cluster.takeCommands())
        .containsExactly(
            "a launch 0.2",
            "a news [0.0 FINISHED, 0.1 FINISHED, 0.2 RUNNING]",
            "a launch 1.0",
            "a news [0.2 FINISHED]",
            "a launch 1.1",
            "a release 0",
            "a launch commit");
  }

  @Test
  public void materializedConsumerWaitsForEveryProducer() throws IOException {
    cluster.addWorker("a", 4);
    cluster.start(job.stages(2, 1).materialized(0, 1));
    cluster.succeed("0.0");
    assertThat(cluster.running()).containsExactly("0.1");
    cluster.succeed("0.1");
    assertThat(cluster.running()).containsExactly("1.0");
  }

  @Test
  public void diamondRunsInIndexOrderOneAttemptAtATime() throws IOException {
    cluster.addWorker("a", 4);
    job.stages(2, 1, 1, 2).pipelined(0, 1).pipelined(0, 2).pipelined(1, 3).pipelined(2, 3);
    cluster.start(job.maxRunning(1));
    assertThat(cluster.running()).hasSize(1);
    assertThat(cluster.finish())
        .containsExactly("0.0", "0.1", "1.0", "2.0", "3.0", "3.1", "commit");
  }

  @Test
  public void failedProducerKillsItsReadersTransitivelyBeforeTheyHearOfIt() throws IOException {
    cluster.addWorker("a", 3);
    cluster.start(job.stages(1).policy(1, 0).stages(1, 1).pipelined(0, 1).pipelined(1, 2));
    cluster.takeCommands();
    cluster.fail("0.0", "boom");
    assertThat(cluster.takeCommands())
        .containsExactly(
            "a kill 2.0",
            "a kill 1.0",
            "a launch 0.0",
            "a news [0.0 RUNNING]",
            "a news [1.0 WITHDRAWN]");
    cluster.obeyKill("1.0", "2.0");
    assertThat(cluster.finish()).containsExactly("0.0", "1.0", "2.0", "commit");
  }

  @Test
  public void waitingConsumerYieldsToAnotherJobsReadyTask() throws IOException {
    cluster.addWorker("a", 3);
    cluster.start(job.policy(1, 0).stages(1, 2).pipelined(0, 1));
    cluster.takeCommands();
    cluster.scheduler.submit(new JobBuilder("b").build());
    cluster.pass(1);
    assertThat(cluster.takeCommands()).containsExactly("a kill 1.0");
    cluster.obeyKill("1.0");
    assertThat(cluster.running()).containsExactly("0.0", "1.1", "b:setup");
  }

  @Test
  public void consumerLeavesAFreeSlotToAnotherJobsProducers() throws IOException {
    cluster.addWorker("a", 3);
    cluster.scheduler.submit(job.stages(1, 1).pipelined(0, 1).build());
    cluster.start(new JobBuilder("b").stages(4));
    cluster.succeed("setup", "b:0.0", "b:0.1");
    assertThat(cluster.running()).containsExactly("0.0", "b:0.2", "b:0.3");
    cluster.succeed("b:0.2");
    assertThat(cluster.running()).contains("1.0");
  }

  @Test
  public void materializedEdgeStaysWhileItsConsumersPagesCanBeLost() throws IOException {
    cluster.addWorker("a", 1);
    cluster.start(job.stages(1, 1, 1).materialized(0, 1).pipelined(1, 2));
    cluster.succeed("0.0", "1.0");
    assertThat(cluster.takeCommands()).noneMatch(command -> command.contains("release"));
    cluster.lose("a");
    cluster.addWorker("b", 1);
    assertThat(cluster.finish()).containsExactly("1.0", "2.0", "commit");
    assertThat(cluster.takeCommands()).contains("b release 1").doesNotContain("b release 0");
  }
}
