package io.millrace.jobtracker;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.Test;

public class FairShareTest {
  private final HandFedCluster cluster = new HandFedCluster(true);

  @Test
  public void smallJobTakesTheSlotOfAWaitingConsumerAtOnce() throws IOException {
    cluster.addWorker("a", 3);
    cluster.start(new JobBuilder("job").stages(1, 50).pipelined(0, 1));
    cluster.takeCommands();
    cluster.scheduler.submit(new JobBuilder("small").stages(1).build());
    assertThat(cluster.takeCommands()).containsExactly("a kill 1.0");
    cluster.obeyKill("1.0");
    finishSmallJob();
  }

  @Test
  public void smallJobTakesTheSlotOfTheYoungestLongTaskInTime() throws IOException {
    cluster.addWorker("a", 2);
    cluster.start(new JobBuilder("job").stages(50));
    cluster.scheduler.submit(new JobBuilder("small").stages(1).build());
    cluster.takeCommands();
    assertThat(cluster.alarms).contains(cluster.now + FairShare.PATIENCE_MILLIS);
    cluster.pass(FairShare.PATIENCE_MILLIS);
    assertThat(cluster.takeCommands()).containsExactly("a kill 0.1");
    cluster.obeyKill("0.1");
    finishSmallJob();
  }

  private void finishSmallJob() {
    cluster.succeed("small:setup", "small:0.0", "small:commit");
    cluster.answerClosings();
    assertThat(cluster.takeCommands()).contains("small SUCCEEDED");
    assertThat(cluster.status().stages()).allMatch(stage -> stage.failed() == 0);
  }
}
