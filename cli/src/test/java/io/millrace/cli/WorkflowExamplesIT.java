package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cli.Terminal.Outcome;
import java.nio.file.Files;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;

public class WorkflowExamplesIT {
  @Rule public final Terminal terminal = new Terminal();

  @Test
  public void pageRankGivesTheRanksWorkedOutByHandInBothModes() throws Exception {
    terminal.write(
        "edges", "\uFEFF# A small graph\r\nfrom;to\r\n1;2\r\n\r\n1; 3\r\n\"2\";3\r\n1;2");

    for (String mode : List.of("pipelined", "materialized")) {
      terminal
          .millrace(
              "example",
              "pagerank-workflow",
              "-Dmillrace.mode=" + mode,
              "-Dpagerank.iterations=2",
              "edges",
              mode + "/out")
          .succeeded();

      // After one iteration the ranks are 0.15, 0.575 and 1.425.
      assertThat(Files.readString(terminal.path(mode + "/out/part-r-00000")))
          .isEqualTo("1\t0.150000000\n2\t0.213750000\n3\t0.702500000\n");
      assertThat(terminal.path(mode).toFile().list()).containsExactly("out");
    }
    assertThat(terminal.millrace("example", "pagerank-workflow", "--explain", "edges", "out").out())
        .startsWith("11 jobs in 1 stage graph\n");
    assertThat(terminal.scratchFiles()).isEmpty();
  }

  @Test
  public void aBadEdgeIsReportedWithItsFileAndLine() throws Exception {
    terminal.write("edges", "1 2\n\n#N/A 3\n");

    Outcome run = terminal.millrace("example", "pagerank-workflow", "edges", "out");

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.err()).contains("edges, line 3: \"#N/A\" is not a whole number");
    assertThat(terminal.path("out/_SUCCESS")).doesNotExist();
  }

  @Test
  public void revenueJoinsTwoTablesInOneGraph() throws Exception {
    terminal.write("customers", "Name,Country,Customer\nAcme,\"Korea, South\",1\nBolt,Peru,2\n");
    terminal.write("orders", "1\t10.5\n2\t3\n1\t-0.25\n9\t1\n");

    Outcome explained =
        terminal.millrace("example", "revenue", "--explain", "customers", "orders", "out");
    assertThat(explained.succeeded().out()).startsWith("4 jobs in 1 stage graph\n");
    assertThat(terminal.path("out")).doesNotExist();

    terminal.millrace("example", "revenue", "customers", "orders", "out").succeeded();
    assertThat(Files.readString(terminal.path("out/part-r-00000")))
        .isEqualTo("(unknown customer)\t1.00\nKorea, South\t10.25\nPeru\t3.00\n");
  }
}
