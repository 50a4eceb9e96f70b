package io.millrace.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cli.Terminal.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.Test;

/** The programs of Hadoop's examples jar that the quick tests leave out. */
public class ExamplesSlowIT extends Comparison {
  private static final List<Runner> LAUNCHER = List.of(Runner.LAUNCHER);

  @Test
  public void aggregatewordcount() throws Exception {
    assertThat(agreedRecords("aggregatewordcount", "in OUT 2 textinputformat"))
        .anyMatch(line -> line.startsWith("u1\t"));
  }

  @Test
  public void aggregatewordhist() throws Exception {
    assertThat(agreedRecords("aggregatewordhist", "in OUT 1 textinputformat"))
        .singleElement()
        .asString()
        .startsWith("WORD_HISTOGRAM\t");
  }

  @Test
  public void bbp() throws Exception {
    String digits =
        agreed(
            LAUNCHER,
            Client.example("bbp"),
            "1 40 3 OUT",
            (run, out) -> Files.readString(out.resolve("pi.txt")).replaceAll("(?m)^#.*|\\s", ""));

    assertThat(digits).contains("243F6A8885A308D3");
  }

  @Test
  public void distbbp() throws Exception {
    String arguments = "-Dpi.job.separation.seconds=0 1000 4 1 r 2 OUT OUT-log";

    var result =
        agreed(
            LAUNCHER,
            Client.example("distbbp"),
            arguments,
            (run, out) -> printed(run, " hex digits)"));

    assertThat(result).hasSize(1);
  }

  @Test
  public void join() throws Exception {
    terminal.write("left", "a\t1\nb\t2\nd\t4\n");
    terminal.write("right", "b\t5\nc\t6\nd\t7\n");
    String arguments =
        "-r 1 -joinOp outer -inFormat org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat -outKey org.apache.hadoop.io.Text left right OUT";

    assertThat(agreedRecords("join", arguments))
        .containsExactly("a\t[1,]", "b\t[2,5]", "c\t[,6]", "d\t[4,7]");
  }

  @Test
  public void multifilewc() throws Exception {
    assertThat(agreedRecords("multifilewc", "in OUT")).anyMatch(line -> line.startsWith("u1\t"));
  }

  @Test
  public void pentomino() throws Exception {
    String arguments =
        "-Dmapreduce.job.maps=3 -Dmapreduce.pentomino.class=org.apache.hadoop.examples.dancing.Pentomino OUT -depth 2 -width 3 -height 20";

    // Solutions with the same key come in any order.
    var lines =
        agreed(
            LAUNCHER,
            Client.example("pentomino"),
            arguments,
            (run, out) -> Outputs.all(out).stream().sorted().toList());

    assertThat(lines).hasSizeGreaterThan(20);
  }

  @Test
  public void randomtextwriter() throws Exception {
    assertWritesTwoMapsOfRandomRecords("randomtextwriter");
  }

  @Test
  public void randomwriter() throws Exception {
    assertWritesTwoMapsOfRandomRecords("randomwriter");
  }

  /** It starts no job. */
  @Test
  public void sudoku() throws Exception {
    terminal.write("puzzle", "1 ? ? 4\n? 4 1 ?\n2 ? ? 3\n? 3 2 ?\n");
    String jar = Client.example("sudoku").program().get(0);

    String stock = terminal.stockHadoop(jar, "sudoku", "puzzle").succeeded().out();

    assertThat(terminal.millrace("jar", jar, "sudoku", "puzzle").succeeded().out())
        .isEqualTo(stock)
        .contains("Found 1 solutions");
  }

  @Test
  public void wordmean() throws Exception {
    assertPrintsTheSame("wordmean", "The mean is: ");
  }

  @Test
  public void wordmedian() throws Exception {
    assertPrintsTheSame("wordmedian", "The median is: ");
  }

  @Test
  public void wordstandarddeviation() throws Exception {
    assertPrintsTheSame("wordstandarddeviation", "The standard deviation is: ");
  }

  private List<String> agreedRecords(String program, String arguments) throws Exception {
    return agreed(LAUNCHER, Client.example(program), arguments, (run, out) -> Outputs.all(out));
  }

  private void assertPrintsTheSame(String program, String prefix) throws Exception {
    var lines =
        agreed(LAUNCHER, Client.example(program), "in OUT", (run, out) -> printed(run, prefix));

    assertThat(lines).hasSize(1);
  }

  private void assertWritesTwoMapsOfRandomRecords(String program) throws Exception {
    String arguments =
        "-Dmapreduce.%1$s.bytespermap=100000 -Dmapreduce.%1$s.totalbytes=200000 OUT"
            .formatted(program);

    Outcome run = Runner.LAUNCHER.run(terminal, Client.example(program), arguments);

    Path out = terminal.path(Runner.LAUNCHER.output());
    assertThat(Outputs.parts(out)).containsOnlyKeys("part-m-00000", "part-m-00001");
    assertThat(run.err()).contains("RECORDS_WRITTEN=" + Outputs.all(out).size() + "\n");
  }

  private static List<String> printed(Outcome run, String words) {
    return run.out().lines().filter(line -> line.contains(words)).toList();
  }
}
