package io.millrace.mapreduce.failures;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.RandomAccessFile;
import org.apache.hadoop.mapreduce.Job;
import org.junit.Test;

public class ProcessEndTest extends SmallProcesses {
  @Test
  public void aRecordLargerThanTheHeapFailsWithItsSource() throws Exception {
    input("short\n");
    try (var file = new RandomAccessFile(engines.file("data/input/words.txt").toFile(), "rw")) {
      file.setLength(200 << 20);
    }
    Job job = job("mapreduce.input.fileinputformat.split.minsize=" + (1 << 30));
    start(job, "-Xmx64m");

    assertThat(awaitExit(1)).contains("OutOfMemoryError", "_m_000000_", "input/words.txt");
    assertThat(output(job)).isEmptyDirectory();
  }

  @Test
  public void aProcessThatIsToldToExitAbortsItsJob() throws Exception {
    input(Words.numbered(2000));
    Job job = job(HOLDING + "=true", "millrace.memory=16k");
    Process process = start(job, "-Xmx64m");
    assertThat(process.inputReader(UTF_8).lines().anyMatch(HOLDING::equals)).isTrue();

    process.toHandle().destroy();

    assertThat(process.waitFor()).isNotZero();
    assertThat(engines.file("scratch")).isEmptyDirectory();
    assertThat(output(job)).isEmptyDirectory();
  }
}
