package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.jobs.Quirks;
import io.millrace.cli.Terminal.Outcome;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;

public class CompareIT {
  @Rule public final Terminal terminal = new Terminal();

  /** Compares the named jobs of {@link Quirks}. */
  static Outcome compareQuirks(Terminal terminal, String... quirks) throws Exception {
    JarBuilder jar =
        JarBuilder.running(Quirks.class)
            .add(Quirks.QuirkMapper.class)
            .add(Quirks.CopyingReducer.class);
    terminal.write("quirks.jar", jar.bytes());
    terminal.write("in/a", "a 1\nb 2\n");
    return terminal.start(List.of(Terminal.LAUNCHER, "compare", "quirks.jar"), quirks).await();
  }

  @Test
  public void checksAJobWhoseOutputTheDriverDeletes() throws Exception {
    terminal.write("in/a", "key1 key2 key2\n");

    Outcome outcome =
        terminal
            .millrace("compare", Terminal.HADOOP_EXAMPLES, "grep", "in", "out", "key.")
            .succeeded();

    assertThat(outcome.err())
        .contains("(grep-search): same\n", "(grep-sort): same\n", "Jobs: 2 same\n")
        .containsPattern("Time: Millrace [\\d.]+ s, Hadoop [\\d.]+ s");
    assertThat(terminal.path("out/part-r-00000")).hasContent("2\tkey2\n1\tkey1\n");
    assertThat(terminal.path("").toFile().list()).containsOnly("in", "out");
    assertThat(terminal.scratchFiles()).isEmpty();
  }

  @Test
  public void aRealDifferenceFailsADriverThatExitsWithZero() throws Exception {
    Outcome outcome = compareQuirks(terminal, "random", "silent");

    assertThat(outcome.exitCode()).as(outcome.err()).isEqualTo(1);
    assertThat(outcome.err())
        .contains(
            "(random): DIFFERENT",
            "Counter own/process: Millrace ",
            "Records that only Hadoop wrote: 4",
            "copies/all-r-00000: a\\t",
            "(silent): not checked\n  It has no output directory");
    assertThat(terminal.scratchFiles()).isEmpty();
  }

  @Test
  public void theHelpWarnsOfSideEffects() throws Exception {
    assertThat(terminal.millrace("compare", "--help").succeeded().out())
        .contains("Tasks run twice");
  }
}
