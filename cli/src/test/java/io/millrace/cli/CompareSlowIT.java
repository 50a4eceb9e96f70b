package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.jobs.StalledJob;
import io.millrace.cli.Terminal.Outcome;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;

public class CompareSlowIT {
  @Rule public final Terminal terminal = new Terminal();

  @Test
  public void reportsOnADriverThatHaltsAndKeepsItsStatus() throws Exception {
    Outcome outcome = CompareIT.compareQuirks(terminal, "engine", "failing", "stray", "halt");

    assertThat(outcome.exitCode()).as(outcome.err()).isEqualTo(7);
    assertThat(outcome.err())
        .contains(
            "a\\tfalse LocalFileSystem",
            "(failing): not checked",
            "Stock Hadoop failed: java.io.IOException: bad record",
            "(stray): not checked");
    assertThat(terminal.path("stray").toFile().list())
        .as("Millrace's stray files alone")
        .filteredOn(name -> name.matches("[0-9a-f-]{36}"))
        .hasSize(2);
  }

  @Test
  public void hadoopsExamplesAgree() throws Exception {
    for (String program :
        List.of(
            "teragen 5000 records",
            "terasort -Dmapreduce.job.reduces=3 records sorted",
            "pi 2 10")) {
      List<String> compare = List.of(Terminal.LAUNCHER, "compare", Terminal.HADOOP_EXAMPLES);
      Outcome outcome = terminal.start(compare, program.split(" ", -1)).await().succeeded();
      assertThat(outcome.err()).contains("Jobs: 1 same\n");
    }
    assertThat(terminal.path("").toFile().list()).containsOnly("records", "sorted");
  }

  @Test
  public void aSignalEndsStockHadoopAndLeavesNothingBehind() throws Exception {
    terminal.write(
        "job.jar",
        JarBuilder.running(StalledJob.class).add(StalledJob.StalledReducer.class).bytes());
    terminal.write("in", "a\n");
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      server.setSoTimeout(120_000);
      var running =
          terminal.start(
              List.of(Terminal.LAUNCHER, "compare", "job.jar"),
              "-Dport=" + server.getLocalPort(),
              "in",
              "out");
      try (Socket task = server.accept()) {
        running.process().destroy();

        assertThat(running.await().err()).contains("Jobs: 1 not checked");
        assertThat(task.getInputStream().read()).isEqualTo(-1);
      }
    }
    assertThat(terminal.path("out")).doesNotExist();
    assertThat(terminal.scratchFiles()).isEmpty();
  }
}
