package io.millrace.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cli.Terminal.Outcome;
import io.millrace.clients.crunch.CrunchVisits;
import java.nio.file.Files;
import java.util.List;
import org.junit.Test;

/** Clients that plan several jobs and ship the plan to their tasks. */
public class PlannersSlowIT extends Comparison {
  private static final Client PIG = Client.tool("pig.jar", Client.CONF, Client.built("pig-lib/*"));

  private record PigRun(List<String> records, List<String> statistics) {}

  @Test
  public void pigFiltersGroupsJoinsAndOrdersWithAFunction() throws Exception {
    Files.copy(Client.script("visits.pig"), terminal.path("script.pig"));

    PigRun stock = agreedPigRun();

    assertThat(stock.records()).hasSizeGreaterThan(1000);
    assertThat(stock.statistics()).contains("Total records written : " + stock.records().size());
  }

  @Test
  public void pigJoinsThroughTheCacheAndStoresTwoOutputsOfOneJob() throws Exception {
    terminal.write("names", "u1\tone\nu2\ttwo\n");
    terminal.write(
        "script.pig",
        """
        visits = LOAD '$in' AS (user:chararray, time:long, page:chararray, seconds:int);
        names = LOAD 'names' AS (user:chararray, name:chararray);
        named = JOIN visits BY user, names BY user USING 'replicated';
        SPLIT named INTO brief IF seconds < 100, lasting OTHERWISE;
        STORE brief INTO '$out';
        STORE lasting INTO '$out-lasting';
        """);

    assertThat(agreedPigRun().records())
        .isNotEmpty()
        .allMatch(line -> line.matches(".*\t(one|two)"));
    for (Runner runner : Runner.ON_MILLRACE) {
      assertThat(Outputs.all(terminal.path(runner.output() + "-lasting")))
          .isNotEmpty()
          .isEqualTo(Outputs.all(terminal.path(Runner.STOCK.output() + "-lasting")));
    }
  }

  @Test
  public void crunchRunsAPipelineOfSeveralJobs() throws Exception {
    Client client = Client.job("jobs-crunch.jar", CrunchVisits.class);

    var lines =
        agreed(
            Runner.ON_MILLRACE,
            client,
            "in OUT",
            (run, out) -> {
              assertThat(run.err().lines().filter(line -> line.contains("Running job \"")))
                  .hasSizeGreaterThan(2);
              return Outputs.all(out);
            });

    assertThat(lines).hasSize(100);
  }

  /** ORDER samples at random, so only the concatenation of the part files is determined. */
  private PigRun agreedPigRun() throws Exception {
    String arguments =
        "-x mapreduce -p in=in -p out=OUT -p \"udf=%s\" script.pig"
            .formatted(Client.built("jobs-pig-udf.jar"));
    return agreed(
        Runner.ON_MILLRACE,
        PIG,
        arguments,
        (run, out) -> new PigRun(Outputs.all(out), statistics(run)));
  }

  private static List<String> statistics(Outcome run) {
    String log = run.out() + run.err();
    assertThat(log)
        .contains("Success!")
        .doesNotContain(
            "Unable to get job counters",
            "Failed to get",
            "Retrying connect",
            "processes of their own");
    return log.lines()
        .filter(line -> line.startsWith("Successfully read") || line.startsWith("Total records"))
        .map(line -> line.replaceAll(" \\(\\d+ bytes\\)", ""))
        .toList();
  }
}
