package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.jobs.Probe;
import com.example.jobs.StalledJob;
import io.millrace.cli.Terminal.Outcome;
import java.io.IOException;
import java.util.Arrays;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

public class BadInputIT {
  @Rule public final Terminal terminal = new Terminal();

  @Before
  public void writeInput() throws IOException {
    terminal.write("in", "some words\n");
  }

  private void assertRefused(Outcome run, int exitCode, String cause) throws IOException {
    assertThat(run.exitCode()).as(run.err()).isEqualTo(exitCode);
    assertThat(run.err().lines().filter(line -> !line.contains(" INFO ")))
        .singleElement()
        .asString()
        .startsWith("millrace: ")
        .contains(cause);
    assertThat(terminal.path("out")).doesNotExist();
    assertThat(terminal.scratchFiles()).isEmpty();
  }

  @Test
  public void aMissingInputIsNamed() throws Exception {
    assertRefused(terminal.millrace("example", "wordcount-classic", "absent", "out"), 1, "/absent");
  }

  @Test
  public void anExistingOutputIsNamedAndKept() throws Exception {
    terminal.write("old/part-r-00000", "earlier");

    assertRefused(
        terminal.millrace("example", "wordcount-classic", "in", "old"), 1, "old already exists");
    assertThat(terminal.path("old/part-r-00000")).hasContent("earlier");
  }

  @Test
  public void aBadRowEndsADataflowWithItsPlaceAlone() throws Exception {
    terminal.write("edges", "1 2\n\n#N/A 3\n");

    assertRefused(terminal.millrace("example", "pagerank", "edges", "out"), 1, "edges, line 3");
  }

  @Test
  public void anUnknownSettingIsNamed() throws Exception {
    assertRefused(
        terminal.millrace("example", "wordcount-classic", "-Dmillrace.mood=x", "in", "out"),
        1,
        "millrace.mood");
  }

  @Test
  public void anInvalidValueIsNamed() throws Exception {
    assertRefused(
        terminal.millrace("example", "wordcount-classic", "-Dmillrace.mode=fast", "in", "out"),
        1,
        "pipelined or materialized");
  }

  @Test
  public void anUnknownClassInASettingIsNamed() throws Exception {
    String format = "-Dmapreduce.job.inputformat.class=no.Format";

    assertRefused(
        terminal.millrace("example", "wordcount-classic", format, "in", "out"), 1, "no.Format");
  }

  @Test
  public void anUnknownFrameworkNamesItsSetting() throws Exception {
    String key = "mapreduce.framework.name";

    assertRefused(
        terminal.millrace("example", "wordcount-classic", "-D" + key + "=x", "in", "out"), 1, key);
  }

  @Test
  public void aFailedTaskNamesItsFileAndCause() throws Exception {
    terminal.write("cut.gz", new byte[] {0x1f, (byte) 0x8b, 8, 0, 0, 0, 0, 0, 0, 3, 0x4b});

    Outcome run = terminal.millrace("example", "wordcount-classic", "cut.gz", "out");

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.err()).contains("cut.gz", "EOFException").doesNotContain("Could not delete");
    assertThat(terminal.path("out/_SUCCESS")).doesNotExist();
    assertThat(terminal.scratchFiles()).isEmpty();
  }

  @Test
  public void aClassThatTheJarLacksIsNamed() throws Exception {
    terminal.write("job.jar", new JarBuilder().add(StalledJob.class).bytes());

    assertRefused(terminal.millrace("jar", "job.jar"), 255, "no Main-Class");
    assertRefused(terminal.millrace("jar", "job.jar", "no.Main"), 1, "no.Main");
    assertRefused(terminal.millrace("jar", "job.jar", "java.util.List"), 1, "void main");
    assertRefused(
        terminal.millrace("jar", "job.jar", StalledJob.class.getName(), "in", "out"),
        1,
        "StalledReducer");
  }

  @Test
  public void aMissingOrDamagedJarIsNamed() throws Exception {
    terminal.write("cut.jar", Arrays.copyOf(JarBuilder.running(Probe.class).bytes(), 100));

    assertRefused(terminal.millrace("jar", "absent.jar"), 255, "absent.jar");
    assertRefused(terminal.millrace("jar", "cut.jar"), 1, "cut.jar");
  }

  @Test
  public void nothingIsUnpackedOutsideItsDirectory() throws Exception {
    terminal.write("job.jar", JarBuilder.running(Probe.class).add("lib/../../x", "y").bytes());

    assertRefused(terminal.millrace("jar", "job.jar"), 1, "lib/../../x");
  }
}
