package io.millrace.benchmarks.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class TextAnswerTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  @Test
  public void linesMayMoveButNotChangeOrRepeat() throws IOException {
    Lines expected = Lines.readInAnyOrder(output("a\t1\nb\t2\n"));

    assertThat(Lines.readInAnyOrder(output("b\t2\n", "a\t1\n")).differenceFrom(expected)).isEmpty();
    for (String other : List.of("a\t2\nb\t1\n", "a\t1\n", "a\t1\nb\t2\nb\t2\n")) {
      assertThat(Lines.readInAnyOrder(output(other)).differenceFrom(expected)).isPresent();
    }
  }

  @Test
  public void sortedLinesMustBeInOrderAcrossTheFiles() throws IOException {
    Lines expected = Lines.readSorted(output("B\na\na\né\n"));

    assertThat(Lines.readSorted(output("B\na\n", "", "a\né\n")).differenceFrom(expected)).isEmpty();
    assertThatThrownBy(() -> Lines.readSorted(output("a\nc\n", "b\n")))
        .hasMessage("line 3 of the output is out of order");
  }

  @Test
  public void onlyFractionsMayDifferAndOnlyByRounding() throws IOException {
    Rows expected = Rows.readInOrder(output("07\tA\t12345678.90\t5\n"));

    assertThat(
            Rows.readInOrder(output("07\tA\t1.2345678900000002E7\t5.0\n")).differenceFrom(expected))
        .isEmpty();
    for (String other :
        List.of(
            "07\tA\t12345678.91\t5",
            "7\tA\t12345678.90\t5",
            "07\tB\t12345678.90\t5",
            "07\tA\tNaN\t5",
            "07\tA\t12345678.90",
            "07\tA\t12345678.90\t5\n07\tA\t12345678.90\t5")) {
      assertThat(Rows.readInOrder(output(other)).differenceFrom(expected)).as(other).isPresent();
    }
  }

  @Test
  public void theOrderOfRowsCountsUnlessWaived() throws IOException {
    Path first = output("1\t0.5\n10\t0.25\n");
    Path second = output("10\t0.25\n", "1\t0.50\n");

    assertThat(Rows.readInOrder(second).differenceFrom(Rows.readInOrder(first))).isPresent();
    assertThat(Rows.readInAnyOrder(second).differenceFrom(Rows.readInAnyOrder(first))).isEmpty();
  }

  @Test
  public void noRowsAreNoAnswer() {
    assertThatThrownBy(() -> Rows.readInOrder(output(""))).hasMessageContaining("no rows");
  }

  private Path output(String... parts) throws IOException {
    Path output = folder.newFolder().toPath();
    for (int i = 0; i < parts.length; i++) {
      Files.writeString(output.resolve("part-" + i), parts[i]);
    }
    Files.createFile(output.resolve("_SUCCESS"));
    return output;
  }
}
