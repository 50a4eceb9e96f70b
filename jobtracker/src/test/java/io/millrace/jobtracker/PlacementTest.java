package io.millrace.jobtracker;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.graph.TaskInput;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.Worker;
import java.io.IOException;
import java.util.List;
import org.junit.Test;

public class PlacementTest {
  private static final TaskInput ON_H1 = JobBuilder.on("h1", "r1");

  private final HandFedCluster cluster = new HandFedCluster();
  private final JobBuilder job = new JobBuilder("job");

  @Test
  public void taskTakesItsHostThenItsRackThenAnySlot() throws IOException {
    cluster.addWorker("far", 1, "h3", "r2");
    cluster.addWorker("near", 1, "h2", "r1");
    cluster.addWorker("home", 1, "h1", "r1");
    cluster.start(job.stage(List.of(ON_H1, ON_H1, ON_H1)));
    assertThat(cluster.workerOf("0.0")).isEqualTo("home");
    assertThat(cluster.alarms).containsOnly(cluster.now + Placement.DELAY_MILLIS);
    cluster.pass(Placement.DELAY_MILLIS - 1);
    assertThat(cluster.running()).hasSize(1);
    cluster.pass(1);
    assertThat(cluster.running()).hasSize(2);
    assertThat(cluster.workerOf("0.1")).isEqualTo("near");
    cluster.pass(Placement.DELAY_MILLIS);
    assertThat(cluster.workerOf("0.2")).isEqualTo("far");
    assertThat(cluster.status().stages().get(0))
        .isEqualTo(new JobStatus.StageStatus(0, 3, 3, 0, 0, 1, 1, 0));
  }

  @Test
  public void loneWorkerNeverWaits() throws IOException {
    cluster.addWorker("a", 4, "h1", "r1");
    cluster.start(
        job.stage(
            List.of(JobBuilder.on("h9", "r9"), JobBuilder.on("h2", "r1"), TaskInput.NONE, ON_H1)));
    assertThat(cluster.running()).hasSize(4);
    assertThat(cluster.alarms).isEmpty();
  }

  @Test
  public void waitEndsWhenTheBetterWorkerIsLostAndHoldsUpNoOtherTask() throws IOException {
    cluster.addWorker("home", 1, "h1", "r1");
    cluster.addWorker("far", 3, "h3", "r2");
    cluster.start(job.stage(List.of(ON_H1, ON_H1, TaskInput.NONE)));
    assertThat(cluster.running()).containsExactly("0.0", "0.2");
    cluster.lose("home");
    assertThat(cluster.running()).containsExactly("0.2", "0.0", "0.1");
  }

  @Test
  public void consumersGoToTheWorkerThenTheHostThenTheRackOfTheirProducer() throws IOException {
    cluster.addWorker("holder", 1, "h1", "r1");
    cluster.start(job.stages(1, 1, 4).pipelined(0, 2).materialized(1, 2));
    cluster.addWorker("far", 1, "h3", "r2");
    cluster.addWorker("rack", 1, "h2", "r1");
    cluster.addWorker("host", 1, "h1", "r1");
    cluster.succeed("0.0", "1.0");
    assertThat(cluster.running().stream().map(cluster::workerOf))
        .containsExactly("holder", "host", "rack", "far");
  }

  @Test
  public void freedSlotsGoToTheJobThatRunsLeast() throws IOException {
    cluster.addWorker("a", 4);
    cluster.start(job.stages(20));
    cluster.scheduler.submit(new JobBuilder("b").stages(20).build());
    cluster.succeed("0.0", "b:setup", "0.1", "0.2");
    assertThat(cluster.running()).containsExactlyInAnyOrder("0.3", "0.4", "b:0.0", "b:0.1");
  }

  @Test
  public void jobsTakeTurnsOnOneSlot() throws IOException {
    cluster.scheduler.submit(job.stages(1).build());
    cluster.scheduler.submit(new JobBuilder("b").stages(1).build());
    cluster.addWorker("a", 1);
    assertThat(cluster.finish())
        .containsExactly("setup", "b:setup", "0.0", "b:0.0", "commit", "b:commit");
  }

  @Test
  public void dedicatedWorkersAndProcessJobsKeepToEachOther() throws IOException {
    cluster.scheduler.register(new Worker("other", "h", "r", 1, "", "c"));
    cluster.addWorker("shared", 1);
    cluster.scheduler.submit(job.inProcesses().build());
    cluster.start(new JobBuilder("b").stages(2));
    assertThat(cluster.running()).containsExactly("b:0.0");
    cluster.scheduler.register(new Worker("own", "h", "r", 1, "", "job"));
    assertThat(cluster.workerOf("setup")).isEqualTo("own");
  }
}
