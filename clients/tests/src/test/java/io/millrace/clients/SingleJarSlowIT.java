package io.millrace.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cli.Terminal;
import io.millrace.cli.Terminal.Outcome;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.Test;

public class SingleJarSlowIT extends Comparison {
  private static final List<Runner> SINGLE_JAR = List.of(Runner.SINGLE_JAR);

  @Test
  public void holdsNothingThatCouldShadowALibraryOrASetting() throws Exception {
    try (ZipFile jar = new ZipFile(Runner.MILLRACE_HADOOP)) {
      assertThat(
              jar.stream()
                  .map(ZipEntry::getName)
                  .filter(name -> !name.endsWith("/") && !name.startsWith("io/millrace/")))
          .containsOnly(
              "META-INF/services/org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider");
    }
  }

  @Test
  public void compressesMaterializedPagesWithItsOwnLibrary() throws Exception {
    String arguments = "-Dmillrace.mode=materialized -Dmapreduce.job.reduces=2 in OUT";

    var parts =
        agreed(
            SINGLE_JAR, Client.example("wordcount"), arguments, (run, out) -> Outputs.parts(out));

    assertThat(parts).hasSize(2);
  }

  @Test
  public void runsStreaming() throws Exception {
    assertCountsWordsInPython("");
  }

  @Test
  public void startsWorkerProcesses() throws Exception {
    assertCountsWordsInPython("-Dmillrace.isolation=process");
  }

  private void assertCountsWordsInPython(String options) throws Exception {
    String arguments =
        options
            + " -files "
            + Client.script("words.py")
            + " -mapper \"python3 words.py map\" -reducer \"python3 words.py reduce\" -numReduceTasks 2 -input in -output OUT";

    var parts =
        agreed(
            SINGLE_JAR,
            Client.tool("hadoop-streaming.jar"),
            arguments,
            (run, out) -> Outputs.parts(out));

    assertThat(parts).hasSize(2);
  }

  @Test
  public void leavesAJobOfAnotherFrameworkAlone() throws Exception {
    terminal.export("HADOOP_CLASSPATH", Runner.MILLRACE_HADOOP);
    terminal.export("JAVA_TOOL_OPTIONS", "-verbose:class");

    Outcome run =
        terminal.stockHadoop(Terminal.HADOOP_EXAMPLES, "wordcount", "in", "out").succeeded();

    assertThat(run.err()).contains("job_local");
    assertThat(run.out())
        .contains("LocalJobRunner")
        .doesNotContain("io.millrace.cluster.", "io.millrace.hdfsio.");
  }
}
