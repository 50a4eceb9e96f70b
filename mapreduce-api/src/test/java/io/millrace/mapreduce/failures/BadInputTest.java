package io.millrace.mapreduce.failures;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.junit.Test;

public class BadInputTest extends FailingJobs {
  @Test
  public void aMissingInputIsRefusedByName() throws Exception {
    assertThat(refusalOf(job())).hasMessageContainingAll("does not exist", "data/input");
  }

  @Test
  public void anExistingOutputIsRefusedByName() throws Exception {
    input("a\n");
    Job job = job();
    FileOutputFormat.setOutputPath(job, engines.path("data/earlier"));
    assertThat(refusalOf(job)).hasMessageContainingAll("already exists", "data/earlier");
  }

  @Test
  public void anUnknownSettingIsRefusedWithTheKnownOnes() throws Exception {
    input("a\n");
    assertThat(refusalOf(job("millrace.slot=2")))
        .hasMessageContainingAll("Unknown setting millrace.slot.", "millrace.slots");
  }

  @Test
  public void anInvalidSettingIsRefusedWithItsValue() throws Exception {
    input("a\n");
    for (String key : List.of("mode", "slots", "memory", "fastpaths", "isolation")) {
      assertThat(refusalOf(job("millrace." + key + "=plenty")))
          .hasMessageContainingAll("millrace." + key, "'plenty'", "must be");
    }
  }

  @Test
  public void anUnknownClassIsNamed() throws Exception {
    input("a\n");
    for (String key :
        List.of(
            "mapreduce.job.map.class",
            "mapreduce.job.combine.class",
            "mapreduce.job.partitioner.class",
            "mapreduce.job.output.key.comparator.class",
            "mapreduce.map.output.value.class",
            "mapreduce.job.reduce.class")) {
      Job job = job();
      job.getConfiguration().set(key, "org.example.Absent");
      assertThat(failureOf(job)).as(key).contains("org.example.Absent not found");
    }
  }

  @Test
  public void aRecordOfAnotherClassThanDeclaredIsNamed() throws Exception {
    input("a\n");
    Job job = job();
    job.setMapOutputValueClass(LongWritable.class);
    assertThat(failureOf(job)).contains("Type mismatch in value", "LongWritable", "IntWritable");
  }

  @Test
  public void aTruncatedGzipFileIsNamed() throws Exception {
    truncatedGzip();
    for (boolean fast : List.of(true, false)) {
      assertThat(failureOf(job("millrace.fastpaths=" + fast)))
          .contains("_m_000000_", "data/input/cut.gz", "EOFException");
    }
  }

  @Test
  public void aStaleChecksumFileIsNamed() throws Exception {
    try (LocalFileSystem files = new LocalFileSystem()) {
      files.initialize(java.net.URI.create("file:///"), engines.stock());
      try (OutputStream out = files.create(engines.path("data/input/words.txt"))) {
        out.write("before\n".getBytes(UTF_8));
      }
    }
    input("edited\n");
    for (boolean fast : List.of(true, false)) {
      assertThat(failureOf(job("millrace.fastpaths=" + fast)))
          .contains("Checksum", "data/input/.words.txt.crc");
    }
  }

  /** As on Hadoop, what becomes of a reader's exception is up to a mapper that calls the reader. */
  @Test
  public void aMapperMayStopAtDamagedInput() throws Exception {
    truncatedGzip();
    Job job = job();
    job.setMapperClass(Forgiving.class);
    assertThat(job.waitForCompletion(false)).isTrue();
    assertThat(job.getCounters().findCounter("input", "damaged").getValue()).isEqualTo(1);
  }

  static final class Forgiving extends Mapper<LongWritable, Text, Text, Text> {
    @Override
    protected void map(LongWritable offset, Text line, Context context) {}

    @Override
    public void run(Context context) throws InterruptedException {
      try {
        super.run(context);
      } catch (IOException e) {
        context.getCounter("input", "damaged").increment(1);
      }
    }
  }

  private void truncatedGzip() throws IOException {
    ByteArrayOutputStream whole = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(whole)) {
      out.write(Words.numbered(5000).getBytes(UTF_8));
    }
    engines.write("data/input/cut.gz", Arrays.copyOf(whole.toByteArray(), whole.size() / 2));
  }
}
