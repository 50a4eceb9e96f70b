package io.millrace.benchmarks.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.benchmarks.chaos.Verdict.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class JudgeTest {
  private static final String UNKNOWN = "The outcome of the job's commit is unknown. It died";

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  private void write(String name, String text) throws IOException {
    java.nio.file.Path file = folder.getRoot().toPath().resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  private static FileSystem local() throws IOException {
    return FileSystem.getLocal(new Configuration()).getRaw();
  }

  private Kind verdict(String failure) throws IOException {
    Path output = new Path(folder.getRoot().toURI());
    return Judge.verdict(local(), output, List.of("a", "b", "b"), failure).kind();
  }

  @Test
  public void aSuccessNeedsItsMarkAndEachLineTheRightNumberOfTimes() throws IOException {
    write("part-0", "b\n");
    write("part-1", "b\na\n");
    assertThat(verdict(null)).isEqualTo(Kind.WRONG);
    write("_SUCCESS", "");
    assertThat(verdict(null)).isEqualTo(Kind.RIGHT);
    write("part-0", "a\n");
    assertThat(verdict(null)).isEqualTo(Kind.WRONG);
  }

  @Test
  public void onlyAnUnknownOutcomeMayLeaveTheMarkAndThenOnlyOnTheRightLines() throws IOException {
    assertThat(verdict("Disk full")).isEqualTo(Kind.FAILED);
    assertThat(verdict(UNKNOWN)).isEqualTo(Kind.EXCUSED);
    write("_SUCCESS", "");
    assertThat(verdict(UNKNOWN)).isEqualTo(Kind.WRONG);
    write("part-0", "a\nb\nb\n");
    assertThat(verdict(UNKNOWN)).isEqualTo(Kind.EXCUSED);
    assertThat(verdict("Disk full")).isEqualTo(Kind.WRONG);
  }

  @Test
  public void temporaryAndExchangeDirectoriesAreLeftovers() throws IOException {
    write("jobs/1/out/part-r-00000", "");
    write("jobs/1/out/_temporary/0/part-r-00000", "");
    write("staging/ann/.millrace/job_1_0001/pages", "");
    assertThat(Leftovers.under(local(), new Path(folder.getRoot().toURI()), Leftovers.ON_HDFS))
        .map(path -> new Path(path).getName())
        .containsExactlyInAnyOrder("_temporary", "job_1_0001");
  }
}
