package io.millrace.mapreduce.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mapreduce.testing.Engines;
import io.millrace.mapreduce.testing.JobResult;
import io.millrace.mapreduce.testing.JobSetup;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.bzip2.CBZip2OutputStream;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.lib.IdentityMapper;
import org.apache.hadoop.mapreduce.JobCounter;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.junit.Rule;
import org.junit.Test;

/** However a file is split, a job reads the records that stock Hadoop reads from it unsplit. */
public class SplitBoundariesTest {
  private static final String DELIMITER = "textinputformat.record.delimiter=";

  @Rule public final Engines engines = new Engines();

  @Test
  public void linesSurviveACutAtEveryOffset() throws Exception {
    assertSplitsChangeNothing(
        engines.write("in", "\ufeffé\r\n\n€\r😀\r\r\nz"), 6, List.of(1, 2, 3));
  }

  @Test
  public void aDelimiterWhoseStartRepeatsSurvivesACutAtEveryOffset() throws Exception {
    Path file = engines.write("in", "ABABCDABCABCéAABCAB");
    assertSplitsChangeNothing(file, 5, List.of(1, 2, 5), DELIMITER + "ABC");
  }

  @Test
  public void bzip2SurvivesCutsAroundItsBlockMarkers() throws Exception {
    StringBuilder text = new StringBuilder();
    new Random(3).ints(2500, 0, 4).forEach(n -> text.append("ab".repeat(50 + n)).append("\r\n"));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write("BZ".getBytes(UTF_8));
    try (OutputStream out = new CBZip2OutputStream(bytes, CBZip2OutputStream.MIN_BLOCKSIZE)) {
      out.write(text.toString().getBytes(UTF_8));
    }
    Path file = engines.write("in.bz2", bytes.toByteArray());
    JobResult whole = engines.run(engines.stock(), copy(file, Integer.MAX_VALUE, true));
    assertThat(whole.lines()).hasSize(2500);
    // The keys are positions in the compressed file, which depend on the split.
    for (int splitBytes : List.of(bytes.size() / 3, bytes.size() / 29)) {
      assertThat(values(engines.run(engines.millrace(), copy(file, splitBytes, true))))
          .isEqualTo(values(whole));
    }
  }

  @Test
  public void everyMemberOfAGzipFileIsRead() throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (String member : List.of("one\ntw", "", "o\nthree")) {
      try (OutputStream out = new GZIPOutputStream(bytes)) {
        out.write(member.getBytes(UTF_8));
      }
    }
    JobResult result =
        engines.assertAgree(copy(engines.write("in.gz", bytes.toByteArray()), 7, true));
    assertThat(values(result)).containsExactly("one", "three", "two");
  }

  private void assertSplitsChangeNothing(
      Path file, int records, List<Integer> splitSizes, String... settings) throws Exception {
    for (boolean newApi : List.of(true, false)) {
      JobResult whole = engines.run(engines.stock(settings), copy(file, 1000, newApi));
      assertThat(whole.counter(TaskCounter.MAP_INPUT_RECORDS)).isEqualTo(records);
      for (int splitBytes : splitSizes) {
        JobResult split = engines.run(engines.millrace(settings), copy(file, splitBytes, newApi));
        assertThat(split.counter(JobCounter.TOTAL_LAUNCHED_MAPS)).isGreaterThan(2);
        assertThat(values(split)).isEqualTo(values(whole));
      }
    }
  }

  private static List<String> values(JobResult result) {
    return result.lines().stream().map(s -> s.substring(s.indexOf('\t') + 1)).sorted().toList();
  }

  private static JobSetup copy(Path file, int splitBytes, boolean newApi) {
    return job -> {
      FileInputFormat.addInputPath(job, file);
      FileInputFormat.setMaxInputSplitSize(job, splitBytes);
      if (!newApi) {
        JobConf conf = (JobConf) job.getConfiguration();
        conf.setMapperClass(IdentityMapper.class);
        conf.setNumMapTasks(
            (int) file.getFileSystem(conf).getFileStatus(file).getLen() / splitBytes);
      }
    };
  }
}
