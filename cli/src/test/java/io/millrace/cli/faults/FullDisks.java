package io.millrace.cli.faults;

import static io.millrace.core.graph.Storage.MATERIALIZED;
import static io.millrace.core.graph.Storage.PIPELINED;
import static io.millrace.core.tracker.AttemptOutcome.Result.FAILED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.Assume.assumeTrue;

import io.millrace.cli.faults.Gates.Hold;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** No room for output, for materialized pages, or for one tasktracker's spills. */
@RunWith(Parameterized.class)
public class FullDisks extends OnTheCluster {
  private static final List<String> STEPS = List.of("write", "flush", "close");
  private static final Path PRLIMIT = Path.of("/usr/bin/prlimit");

  private final Api api;

  public FullDisks(Api api) {
    this.api = api;
  }

  @Parameterized.Parameters(name = "{0}")
  public static Api[] apis() {
    return Api.values();
  }

  @Test
  public void aFileThatCouldNotBeFinishedIsWrittenAgain() throws Exception {
    Run run = prepare(api, MATERIALIZED);
    run.conf.set("fs.defaultFS", "gated:///");
    for (int task = 0; task < STEPS.size(); task++) {
      run.gates.refuse(STEPS.get(task) + " .*/exchange/.*/output\\d+-" + task + "-0", 1);
      run.gates.refuse(STEPS.get(task) + " .*/results/.*part-(r-0000)?" + task + "(-.*)?", 1);
    }
    run.start().succeeds();

    for (int stage : List.of(Run.PRODUCING, Run.CONSUMING)) {
      assertThat(run.ended(stage, FAILED))
          .hasSameSizeAs(STEPS)
          .allSatisfy(why -> assertThat(why).contains(Gate.FULL, run.directory.toString()));
    }
  }

  @Test
  public void anOutputThatStaysFullIsNamedAndNothingIsPublished() throws Exception {
    Run run = prepare(api, PIPELINED);
    run.conf.setInt("mapreduce.map.maxattempts", 2);
    run.conf.setInt("mapreduce.reduce.maxattempts", 2);
    run.gates.refuse("close .*/results/.*part-(r-0000)?3(-.*)?", Integer.MAX_VALUE);

    assertThat(run.start().failure()).contains(Gate.FULL, run.output.getParent().toString());
    assertThat(run.runsOf("consumer 3")).isEqualTo(2);
    assertThat(run.results()).isEmpty();
  }

  @Test
  public void aTaskThatCannotSpillOnOneWorkerRunsOnTheOther() throws Exception {
    assumeTrue("can limit a process's files", Files.isExecutable(PRLIMIT));
    Run run = prepare(api, PIPELINED);
    Hold first = run.gates.hold("producer . start");
    run.start();
    limitFileSize(first.await(), "1024");
    try {
      first.release();
      run.succeeds();
    } finally {
      limitFileSize(first.await(), "unlimited");
    }

    String scratch = cluster.worker(first.await()).scratch().toString();
    assertThat(run.ended(Run.PRODUCING, FAILED))
        .isNotEmpty()
        .allSatisfy(why -> assertThat(why).contains(scratch, "mapreduce.cluster.local.dir"));
  }

  private static void limitFileSize(long pid, String bytes) throws Exception {
    var command = List.of(PRLIMIT.toString(), "--pid=" + pid, "--fsize=" + bytes + ":");
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
  }
}
