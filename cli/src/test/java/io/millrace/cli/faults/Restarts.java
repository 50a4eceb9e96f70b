package io.millrace.cli.faults;

import static io.millrace.core.graph.Storage.MATERIALIZED;
import static io.millrace.core.graph.Storage.PIPELINED;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cli.faults.Gates.Hold;
import io.millrace.core.graph.Storage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.Test;

/** A jobtracker that is killed, or whose answer is lost. Each client waits through it. */
public class Restarts extends OnTheCluster {
  private static final String MARKER = "close .*/_SUCCESS";

  @Test
  public void pipelinedJobsComputeTheirPagesAgain() throws Exception {
    for (Run run : restartAmongConsumers(PIPELINED, () -> {})) {
      assertThat(run.runsOf("producer .")).isEqualTo(2 * Script.PRODUCERS);
    }
  }

  @Test
  public void materializedJobsKeepTheirPagesThoughTheJournalIsTorn() throws Exception {
    Path journal = cluster.daemons.home().resolve("jobtracker/journal/journal");
    byte[] startOfAFrame = {0, 0, 1, 0, 7};
    for (Run run :
        restartAmongConsumers(MATERIALIZED, () -> Files.write(journal, startOfAFrame, APPEND))) {
      assertThat(run.runsOf("producer .")).isEqualTo(Script.PRODUCERS);
    }
    assertThat(cluster.jobTracker.log()).contains(journal + " ends in an interrupted write");
  }

  /** Runs a job of each API. Each has a consumer halfway through its output at the kill. */
  private List<Run> restartAmongConsumers(Storage mode, SharedCluster.Meanwhile meanwhile)
      throws Exception {
    List<Run> runs = new ArrayList<>();
    List<Hold> stale = new ArrayList<>();
    for (Api api : Api.values()) {
      Run run = prepare(api, mode);
      Hold last = run.gates.holdAfter(Script.CONSUMERS - 1, "consumer . half");
      runs.add(run.start());
      last.await();
      stale.add(last);
    }
    cluster.restartJobTracker(meanwhile);

    for (Hold attempt : stale) {
      attempt.awaitStop();
    }
    for (Run run : runs) {
      run.succeeds();
      assertThat(run.gates.reached(MARKER)).hasSize(1);
    }
    return runs;
  }

  @Test
  public void aCommitIsNeverRepeatedAndOneThatWasCutShortIsCalledUnknown() throws Exception {
    Run inDriver = prepare(Api.DATAFLOW, PIPELINED);
    Hold gathering = inDriver.gates.holdAfter(1, "rename .*");
    inDriver.start();
    assertThat(gathering.await()).isEqualTo(ProcessHandle.current().pid());
    Run halfway = prepare(Api.MAPREDUCE, PIPELINED);
    Hold secondRename = halfway.gates.holdAfter(1, "rename .*/task_\\w+/.*");
    halfway.start();
    secondRename.await();
    Run done = prepare(Api.MAPREDUCE, PIPELINED);
    Hold marker = done.gates.hold(MARKER);
    done.start();
    marker.await();

    cluster.restartJobTracker(() -> {});
    gathering.release();

    assertThat(halfway.failure()).contains("outcome of the job's commit is unknown");
    assertThat(halfway.gates.reached("renamed .*/task_\\w+/.*")).hasSize(1);
    for (Run run : List.of(inDriver, done)) {
      run.succeeds();
      assertThat(run.gates.reached(MARKER)).hasSize(1);
      assertThat(run.runsOf(".*")).isEqualTo(Script.PRODUCERS + Script.CONSUMERS);
    }
  }

  @Test
  public void aSubmissionWhoseAnswerIsLostIsOneJob() throws Exception {
    for (Api api : Api.values()) {
      Run run = prepare(api, PIPELINED);
      String address = run.conf.get("millrace.jobtracker");
      try (LossyProxy proxy = new LossyProxy(address, () -> !run.jobs().isEmpty())) {
        run.conf.set("millrace.jobtracker", proxy.address());
        run.start().succeeds();

        assertThat(proxy.hasLostAnAnswer()).isTrue();
        assertThat(run.jobs()).hasSize(1);
        assertThat(run.runsOf("producer .")).isEqualTo(Script.PRODUCERS);
      }
    }
  }
}
