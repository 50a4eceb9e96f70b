package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.Assume.assumeTrue;

import io.millrace.cli.Terminal.Outcome;
import io.millrace.cli.Terminal.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

public class StreamingIT {
  private static final String STREAMING =
      Terminal.TARGET.resolve("hadoop-streaming.jar").toString();
  private static final String ONE_ATTEMPT = "-Dmapreduce.map.maxattempts=1";

  @Rule public final Terminal terminal = new Terminal();
  @Rule public final Hostages hostages = new Hostages();

  @Before
  public void writeInput() throws IOException {
    terminal.write("in/a", "the mill and the race\nüber the weir\n".repeat(9000));
    terminal.write("in/b", "a race\twith a tab\r\nno final newline");
  }

  private static String[] job(String output, List<String> generic, String... options) {
    List<String> args = new ArrayList<>(List.of("jar", STREAMING));
    args.addAll(generic);
    args.addAll(List.of("-input", "in", "-output", output));
    args.addAll(List.of(options));
    return args.toArray(new String[0]);
  }

  /** Runs both engines, and returns what Millrace printed. */
  private String assertSameAsStock(List<String> generic, String... options) throws Exception {
    List<String> oneSplitAFile = new ArrayList<>(generic);
    oneSplitAFile.add("-Dmapreduce.job.maps=1");
    String[] stock = job("expected", oneSplitAFile, options);
    terminal.stockHadoop(Arrays.copyOfRange(stock, 1, stock.length)).succeeded();
    Outcome outcome = terminal.millrace(job("out", oneSplitAFile, options)).succeeded();

    String[] files = terminal.path("expected").toFile().list();
    assertThat(terminal.path("out").toFile().list()).containsExactlyInAnyOrder(files);
    for (String file : files) {
      assertThat(terminal.path("out/" + file))
          .hasSameBinaryContentAs(terminal.path("expected/" + file));
    }
    return outcome.err();
  }

  @Test
  public void pythonAndShellWithFilesArchivesAndACombinerGiveHadoopsOutput() throws Exception {
    // The tests need only a JDK and Maven; .ci/run installs Python so that this one runs too.
    assumeTrue(new ProcessBuilder("sh", "-c", "command -v python3").start().waitFor() == 0);
    terminal.write(
        "../map.py",
        """
        #!/usr/bin/env python3
        import os, sys
        skipped = open("words/skipped", "rb").read().split()
        print("reporter:status:counting", file=sys.stderr)
        for line in sys.stdin.buffer:
            for word in line.split():
                if word not in skipped:
                    sys.stdout.buffer.write(os.environ["PREFIX"].encode() + word + b"\\t1\\n")
        print("reporter:counter:Script,Maps,1", file=sys.stderr)
        """);
    terminal.write(
        "../sum.sh",
        """
        #!/bin/sh
        awk '$1 != key { if (NR > 1) print key "\\t" sum; key = $1; sum = 0 } { sum += $2 }
          END { if (NR) print key "\\t" sum }'
        """);
    terminal.write("../lists.zip", new JarBuilder().add("skipped", "and a").bytes());

    String log =
        assertSameAsStock(
            List.of(
                "-files",
                terminal.shipped("map.py") + "," + terminal.shipped("sum.sh"),
                "-archives",
                terminal.shipped("lists.zip#words")),
            "-mapper",
            "map.py",
            "-combiner",
            "sum.sh",
            "-reducer",
            "sum.sh",
            "-cmdenv",
            "PREFIX=w:",
            "-numReduceTasks",
            "2");

    assertThat(
            Files.readString(terminal.path("out/part-00000"))
                + Files.readString(terminal.path("out/part-00001")))
        .contains("w:the\t27000\n")
        .doesNotContain("w:and");
    assertThat(log).contains("Maps=2").doesNotContain("processes of their own");
  }

  @Test
  public void theAggregateReducerGivesHadoopsOutputFromProcesses() throws Exception {
    String log =
        assertSameAsStock(
            List.of(),
            "-mapper",
            "awk '{ print \"LongValueSum:\" $1 \"\\t\" NF }'",
            "-reducer",
            "aggregate");

    assertThat(log).contains("processes of their own");
    assertThat(terminal.path("out/part-00000")).content().contains("the\t45000\n");
  }

  @Test
  public void eachCommandFindsACleanDirectoryOfItsOwn() throws Exception {
    terminal.write(
        "../look.sh", "cat >/dev/null; echo $(ls) $(ls \"$TMPDIR\"); touch left \"$TMPDIR/t\"");
    List<String> generic =
        List.of(
            "-Dmillrace.slots=1", "-Dmapreduce.job.maps=1", "-files", terminal.shipped("look.sh"));

    terminal.millrace(job("out", generic, "-mapper", "look.sh")).succeeded();

    assertThat(terminal.path("out/part-00000")).hasContent("job.jar look.sh tmp\t\n".repeat(2));
    assertThat(terminal.path("left")).doesNotExist();
    assertThat(terminal.path("../look.sh").toFile().canExecute()).isFalse();
    assertThat(terminal.scratchFiles()).isEmpty();
  }

  @Test
  public void aFailedScriptIsReportedWithItsCommandStatusAndLastErrors() throws Exception {
    terminal.write("../bad.sh", "seq 100 >&2; echo \"no column $1\" >&2; exit 7");

    Outcome outcome =
        terminal.millrace(
            job(
                "out",
                List.of(ONE_ATTEMPT, "-files", terminal.shipped("bad.sh")),
                "-mapper",
                "bad.sh price"));

    assertThat(outcome.exitCode()).isEqualTo(1);
    assertThat(outcome.err())
        .contains("The command `bad.sh price` exited with status 7.")
        .contains("    99\n    100\n    no column price\n")
        .doesNotContain("    50\n");
    assertThat(terminal.path("out/_SUCCESS")).doesNotExist();
  }

  private Running startStalledScript(String setting) throws IOException {
    terminal.write("../stall.sh", hostages.script());
    List<String> generic =
        List.of(ONE_ATTEMPT, "-Dmillrace.slots=1", setting, "-files", terminal.shipped("stall.sh"));
    return terminal.start(List.of(Terminal.LAUNCHER), job("out", generic, "-mapper", "stall.sh"));
  }

  @Test
  public void whatAScriptStartedDiesWhenItsAttemptTimesOut() throws Exception {
    Running job = startStalledScript("-Dmapreduce.task.timeout=1000");
    hostages.awaitOne(job);

    assertThat(job.await().err()).contains("Timed out", "`stall.sh` was still running");
    hostages.assertAllDie();
  }

  @Test
  public void whatAScriptStartedDiesWithAKilledDriver() throws Exception {
    assertDiesWithDriver("-Dmillrace.isolation=auto");
  }

  @Test
  public void workersAndTheirScriptsDieWithAKilledDriver() throws Exception {
    assertDiesWithDriver("-Dmillrace.isolation=process");
  }

  private void assertDiesWithDriver(String setting) throws Exception {
    Running job = startStalledScript(setting);
    hostages.awaitOne(job);
    List<ProcessHandle> family = job.process().descendants().toList();

    job.process().destroyForcibly();

    hostages.assertAllDie();
    assertThat(family).isNotEmpty().allSatisfy(Hostages::assertDies);
  }

  @Test
  public void aSignalAbortsAJobInProcessesAndLeavesNothing() throws Exception {
    Running job = startStalledScript("-Dmillrace.isolation=process");
    hostages.awaitOne(job);

    job.process().destroy();

    assertThat(job.await().exitCode()).isEqualTo(143);
    hostages.assertAllDie();
    assertThat(terminal.path("out").toFile().list()).isNullOrEmpty();
    assertThat(terminal.scratchFiles()).isEmpty();
  }
}
