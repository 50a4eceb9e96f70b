package io.millrace.mapreduce.failures;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mapreduce.testing.JobResult;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.junit.Test;

public class LimitsSlowTest extends SmallProcesses {
  @Test
  public void oneKeyMayHaveFarMoreValuesThanTheHeapHolds() throws Exception {
    int lines = 3_000_000;
    String word = "k".repeat(100);
    byte[] thousandLines = (word + "\n").repeat(1000).getBytes(UTF_8);
    input("");
    try (OutputStream out = Files.newOutputStream(engines.file("data/input/words.txt"))) {
      for (int written = 0; written < lines; written += 1000) {
        out.write(thousandLines);
      }
    }
    for (String setting :
        List.of(
            "millrace.mode=pipelined",
            "millrace.mode=materialized",
            "mapreduce.job.combine.class=" + Words.Combining.class.getName(),
            "mapreduce.job.output.key.comparator.class=" + Words.Comparing.class.getName())) {
      assertThat(succeed(job(setting), "-Xmx96m").lines()).containsExactly(word + "\t" + lines);
    }
  }

  @Test
  public void thousandsOfInputsSpillsAndOutputsNeedFewDescriptors() throws Exception {
    for (int file = 0; file < 5000; file++) {
      engines.write("data/input/" + file, file % 2000 + "\ncommon\n");
    }
    List<String> counts =
        IntStream.range(0, 2000).mapToObj(word -> word + "\t" + (word < 1000 ? 3 : 2)).toList();
    var job = job("millrace.memory=16k");
    job.setNumReduceTasks(1000);

    JobResult result = succeed(job, "-Xmx256m");

    assertThat(result.files()).hasSize(1001);
    assertThat(result.lines()).hasSize(2001).containsAll(counts).contains("common\t5000");
    assertThat(result.counter(TaskCounter.SPILLED_RECORDS)).isGreaterThan(1000);
  }

  @Test
  public void thousandsOfMaterializedRunsAreMergedWithFewDescriptors() throws Exception {
    for (int file = 0; file < 2000; file++) {
      engines.write("data/input/" + file, Words.numbered(50));
    }
    var job = job("millrace.memory=64k", "millrace.mode=materialized");
    job.setSortComparatorClass(Words.Comparing.class);
    assertThat(succeed(job, "-Xmx256m").lines()).hasSize(50).allMatch(s -> s.endsWith("\t2000"));
  }
}
