package io.millrace.mapreduce.failures;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.millrace.mapreduce.testing.Engines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.junit.Rule;
import org.junit.rules.TestRule;
import org.junit.rules.Timeout;

/** What every failure must leave behind: no output, no scratch files, and all else as it was. */
public abstract class FailingJobs {
  @Rule public final Engines engines = new Engines();
  @Rule public final Timeout timeout = Timeout.seconds(120);
  final Words words = new Words();

  @Rule
  public TestRule hooks() {
    return words;
  }

  /** Counts the lines of the files in {@code data/input}. */
  Job job(String... settings) throws Exception {
    engines.write("data/earlier/part-r-00000", "kept\t1\n");
    return engines.job(engines.millrace(settings), Words.in(engines.path("data/input")));
  }

  void input(String text) throws IOException {
    engines.write("data/input/words.txt", text);
  }

  /** Runs a job that must fail, and returns the reason that it gives. */
  String failureOf(Job job) throws Exception {
    Map<Path, Integer> before = data();
    job.submit();
    String reason = awaitCleanEnd(job, JobStatus.State.FAILED);
    assertThat(data()).isEqualTo(before);
    return reason;
  }

  /** Submits a job that must be refused, and returns the exception. */
  Throwable refusalOf(Job job) throws Exception {
    Map<Path, Integer> before = data();
    boolean outputExisted = Files.exists(output(job));
    Throwable refusal = catchThrowable(job::submit);
    assertThat(refusal).as("refusal").isNotNull();
    assertThat(Files.exists(output(job))).isEqualTo(outputExisted);
    assertOnlyAnEmptyStagingAreaIsLeft();
    assertThat(data()).isEqualTo(before);
    return refusal;
  }

  String awaitCleanEnd(Job job, JobStatus.State state) throws Exception {
    job.waitForCompletion(false);
    assertThat(job.getJobState()).as(job.getStatus().getFailureInfo()).isEqualTo(state);
    assertThat(filesIn(output(job))).isEmpty();
    assertThat(engines.scratchFiles()).isEmpty();
    return job.getStatus().getFailureInfo();
  }

  /** Hadoop tells no engine of a refusal, so the directory that it made stays until the exit. */
  void assertOnlyAnEmptyStagingAreaIsLeft() throws IOException {
    assertThat(engines.scratchFiles())
        .hasSizeLessThan(2)
        .allSatisfy(area -> assertThat(area).isEmptyDirectory());
  }

  static Path output(Job job) {
    return Path.of(FileOutputFormat.getOutputPath(job).toUri().getPath());
  }

  private Map<Path, Integer> data() throws IOException {
    Map<Path, Integer> hashes = new TreeMap<>();
    for (Path file : filesIn(engines.file("data"))) {
      hashes.put(file, Files.isDirectory(file) ? 0 : Arrays.hashCode(Files.readAllBytes(file)));
    }
    return hashes;
  }

  private static List<Path> filesIn(Path directory) throws IOException {
    if (!Files.exists(directory)) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(directory)) {
      return files.skip(1).toList();
    }
  }
}
