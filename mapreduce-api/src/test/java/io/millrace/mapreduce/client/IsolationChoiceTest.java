package io.millrace.mapreduce.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mapreduce.testing.Engines;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobCounter;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.junit.Rule;
import org.junit.Test;

/** No jar command started this JVM, so tasks share its classes wherever they can. */
public class IsolationChoiceTest {
  private static final AtomicInteger SEEN = new AtomicInteger();

  @Rule public final Engines engines = new Engines();

  /** Talks to the test through a static field. */
  public static final class Sharing extends Mapper<LongWritable, Text, LongWritable, Text> {
    @Override
    protected void setup(Context context) {
      SEEN.incrementAndGet();
    }
  }

  /** Opens a link as a plain file. */
  public static final class LinkReading extends Mapper<LongWritable, Text, LongWritable, Text> {
    @Override
    protected void setup(Context context) throws IOException {
      context.getCounter("link", Files.readString(Path.of("link"))).increment(1);
    }
  }

  /** Would end the test's JVM. */
  public static final class Exiting extends Mapper<LongWritable, Text, LongWritable, Text> {
    @Override
    protected void setup(Context context) {
      if (context.getTaskAttemptID().getId() == 0) {
        System.exit(3);
      }
    }
  }

  private Job run(Class<? extends Mapper<?, ?, ?, ?>> mapper) throws Exception {
    Job job =
        engines.job(
            engines.millrace(),
            setup -> {
              setup.setMapperClass(mapper);
              setup.addCacheFile(URI.create(engines.write("side", "content").toUri() + "#link"));
              FileInputFormat.addInputPath(setup, engines.write("in", "line"));
            });
    assertThat(job.waitForCompletion(false)).as(job.getStatus().getFailureInfo()).isTrue();
    return job;
  }

  @Test
  public void aLinkThatNoTaskOpensAsAFileLeavesStaticsShared() throws Exception {
    run(Sharing.class);

    assertThat(SEEN).hasValue(1);
  }

  @Test
  public void aLinkOpenedAsAFileIsThere() throws Exception {
    assertThat(run(LinkReading.class).getCounters().findCounter("link", "content").getValue())
        .isOne();
    assertThat(Path.of("link")).doesNotExist();
  }

  @Test
  public void anExitFailsItsAttemptAndNotTheDriver() throws Exception {
    assertThat(run(Exiting.class).getCounters().findCounter(JobCounter.NUM_FAILED_MAPS).getValue())
        .isOne();
  }
}
