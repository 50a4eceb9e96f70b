package io.millrace.cli.faults;

import static io.millrace.core.graph.Storage.MATERIALIZED;
import static io.millrace.core.graph.Storage.PIPELINED;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cli.faults.Gates.Hold;
import java.io.File;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.fs.FileUtil;
import org.junit.Test;

/** Zombies, commits that are cut short, and jobs that want the same directory. */
public class Commits extends OnTheCluster {
  private static final String TASK_COMMIT = " .*/_temporary/attempt_\\w+_r_.*";

  @Test
  public void aReducerThatWakesBeforeItsPermissionChangesNothing() throws Exception {
    wakeAfterSuccess(prepare(Api.MAPREDUCE, PIPELINED), "consumer . half");
  }

  @Test
  public void aDataflowTaskThatWakesWhileItWritesChangesNothing() throws Exception {
    wakeAfterSuccess(prepare(Api.DATAFLOW, PIPELINED), "consumer . start");
  }

  /** The zombie also takes pages with it, after another consumer has finished. */
  private void wakeAfterSuccess(Run run, String step) throws Exception {
    run.conf.setBoolean(Gate.DEAF, true);
    Hold zombie = run.gates.holdAfter(Script.CONSUMERS - 1, step);
    Map<String, String> published = new HashMap<>();
    run.start();
    cluster.suspend(
        zombie.await(),
        () -> {
          run.succeeds();
          published.putAll(run.results());
          zombie.release();
        });

    assertThat(run.runsOf("producer .")).isGreaterThan(Script.PRODUCERS);
    assertThat(run.results().keySet()).isEqualTo(published.keySet());
    assertThat(run.results()).isEqualTo(published);
  }

  /** Hadoop's task commit deletes what is in its way, which by then is its successor's work. */
  @Test
  public void aReducerThatWakesWithItsPermissionCannotTakeFilesFromTheJobsCommit()
      throws Exception {
    Run run = prepare(Api.MAPREDUCE, MATERIALIZED);
    run.conf.setBoolean(Gate.DEAF, true);
    Hold zombie = run.gates.hold("exists .*/task_\\w+_r_\\d+");
    Hold jobCommit = run.gates.hold("list .*/output/_temporary/\\d+");
    run.start();
    cluster.suspend(
        zombie.await(),
        () -> {
          jobCommit.await();
          zombie.release();
        });
    assertThat(run.gates.processesAt("renamed" + TASK_COMMIT)).last().isEqualTo(zombie.await());
    jobCommit.release();

    run.succeeds();
    assertThat(run.runsOf("consumer .")).isEqualTo(Script.CONSUMERS + 1);
  }

  @Test
  public void filesThatVanishAfterTheirTaskCommittedFailTheJob() throws Exception {
    Run run = prepare(Api.MAPREDUCE, PIPELINED);
    Hold second = run.gates.holdAfter(1, "consumer . start");
    Hold third = run.gates.hold("consumer . start");
    run.start();
    third.await();
    File pending = run.output.resolve("_temporary/1").toFile();
    File committed = requireNonNull(pending.listFiles((in, name) -> name.startsWith("task_")))[0];
    assertThat(FileUtil.fullyDelete(committed)).isTrue();
    second.release();
    third.release();

    assertThat(run.failure()).contains(committed.getName(), "0 files");
  }

  @Test
  public void aTaskThatIsKilledJustAfterItsRenameIsReplacedWhole() throws Exception {
    Run run = prepare(Api.MAPREDUCE, MATERIALIZED);
    Hold renamed = run.gates.hold("renamed" + TASK_COMMIT);
    run.start();
    cluster.kill(renamed.await());

    run.succeeds();
    assertThat(run.runsOf("producer .")).isEqualTo(Script.PRODUCERS);
    assertThat(run.runsOf("consumer .")).isEqualTo(Script.CONSUMERS + 1);
  }

  @Test
  public void aTaskThatIsKilledBetweenTwoRenamesOfAlgorithmTwoFailsTheJob() throws Exception {
    Run run = prepare(Api.MAPREDUCE, MATERIALIZED);
    run.conf.setInt("mapreduce.fileoutputcommitter.algorithm.version", 2);
    Hold secondRename = run.gates.holdAfter(1, "rename .*/_temporary/attempt_\\w+_r_000000_0/.*");
    run.start();
    cluster.kill(secondRename.await());

    assertThat(run.failure()).contains("algorithm 2");
    assertThat(run.runsOf("consumer 0")).isOne();
  }

  @Test
  public void aSecondJobOfEitherApiIsRefusedTheDirectoryOfTheFirst() throws Exception {
    for (Api api : Api.values()) {
      Run first = prepare(api, PIPELINED);
      Hold running = first.gates.hold("producer . start");
      first.start();
      running.await();
      for (Api other : Api.values()) {
        Run second = prepare(other, PIPELINED);
        second.output = first.output;
        assertThat(second.start().refusal()).contains(first.output.toString());
        assertThat(second.runsOf("producer .")).isZero();
      }
      running.release();
      first.succeeds();
    }
  }
}
