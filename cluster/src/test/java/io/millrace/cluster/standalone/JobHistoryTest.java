package io.millrace.cluster.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cluster.standalone.JobHistory.Submission;
import io.millrace.core.graph.Payload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class JobHistoryTest {
  private static final Submission JOB = new Submission("j1", 7, "u", true, false, List.of("ab"));
  private static final String VERSION_1 =
      "010106" + "01026a31" + "07" + "010175" + "0100" + "0101026162";

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  @Test
  public void opensARecordOfVersion1() throws IOException {
    Path directory = folder.getRoot().toPath();
    Files.write(directory.resolve("j1.job"), HexFormat.of().parseHex(VERSION_1));

    assertThat(new JobHistory(directory).all()).containsExactly(JOB);
  }

  @Test
  public void opensWhatItHasWrittenAndSkipsATornRecord() throws IOException {
    Path directory = folder.getRoot().toPath();
    new JobHistory(directory).add(JOB, Payload.EMPTY);
    Files.createFile(directory.resolve("j2.job"));

    assertThat(new JobHistory(directory).all()).containsExactly(JOB);
  }
}
