package io.millrace.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.dataflow.DataflowException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

public class DataflowToolTest {
  @Rule public final Workspace work = new Workspace();

  private final PrintStream standardOut = System.out;
  private final PrintStream standardError = System.err;
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

  @Before
  public void capture() {
    System.setOut(new PrintStream(printed, true, UTF_8));
    System.setErr(System.out);
  }

  @After
  public void restore() {
    System.setOut(standardOut);
    System.setErr(standardError);
  }

  @Test
  public void wrongArgumentsGiveTheUsage() {
    for (String arguments : List.of("2 in", "0 in out", "two in out", "2 in --out", "2 a b c")) {
      printed.reset();

      assertThat(work.exitCode(new KMeans(), List.of(arguments.split(" ")))).isEqualTo(2);
      assertThat(printed.toString(UTF_8)).contains("Usage: kmeans");
    }
    assertThat(work.exitCode(new WordCount(), List.of())).isEqualTo(2);
  }

  @Test
  public void explainingPrintsThePlanAndWritesNothing() throws IOException {
    List<String> arguments =
        List.of("--explain", work.file("in", "1 2\n"), work.path("out").toString());

    for (DataflowTool example : List.of(new WordCount(), new PageRank(), new Components())) {
      assertThat(work.exitCode(example, arguments)).isZero();
      assertThat(printed.toString(UTF_8)).contains(example.getClass().getSimpleName() + ".java:");
    }
    assertThat(work.path("out")).doesNotExist();
  }

  @Test
  public void anInvalidNumberOfRoundsNamesItsSetting() {
    assertThatThrownBy(() -> work.run(new PageRank(), "-Dpagerank.iterations=0", "edges"))
        .isInstanceOf(DataflowException.class)
        .hasMessage("pagerank.iterations must be from 1 to 999, not 0");
  }
}
