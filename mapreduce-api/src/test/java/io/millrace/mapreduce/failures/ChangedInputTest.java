package io.millrace.mapreduce.failures;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mapreduce.failures.Words.Place;
import java.io.File;
import java.io.IOException;
import java.util.Objects;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapRunner;
import org.apache.hadoop.mapred.lib.IdentityMapper;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.junit.Before;
import org.junit.Test;

/** A map's first attempt changes its own file. */
public class ChangedInputTest extends FailingJobs {
  private static final String FILE = "data/input/words.txt";

  @Before
  public void writeInput() throws IOException {
    input("a\n");
  }

  @Test
  public void aRetryNamesAFileAmongCombinedOnes() throws Exception {
    engines.write("data/input/more.txt", "b\n");
    Job job = job();
    job.setInputFormatClass(CombineTextInputFormat.class);
    assertThatTheRetryNamesTheFile(job);
  }

  @Test
  public void aRetryNamesAFileOfMultipleInputs() throws Exception {
    Job job = job();
    MultipleInputs.addInputPath(
        job, engines.path(FILE), TextInputFormat.class, Words.Mapping.class);
    assertThatTheRetryNamesTheFile(job);
  }

  @Test
  public void aRetryNamesAFileOfTheOldApi() throws Exception {
    Job job = job("file=" + engines.file(FILE));
    JobConf conf = (JobConf) job.getConfiguration();
    conf.unset(MRJobConfig.MAP_CLASS_ATTR);
    conf.unset(MRJobConfig.PARTITIONER_CLASS_ATTR);
    org.apache.hadoop.mapred.lib.MultipleInputs.addInputPath(
        conf,
        engines.path(FILE),
        org.apache.hadoop.mapred.TextInputFormat.class,
        IdentityMapper.class);
    conf.setMapRunnerClass(Touching.class);
    assertThatTheRetryNamesTheFile(job);
  }

  @Test
  public void aFirstAttemptMayChangeTheFileOfAnother() throws Exception {
    input(Words.numbered(10));
    words.at(Place.MAP, (word, attempt) -> touch(engines.file(FILE).toFile()));
    Job job = job("millrace.slots=1", "mapreduce.input.fileinputformat.split.maxsize=100");
    assertThat(job.waitForCompletion(false)).isTrue();
  }

  private void assertThatTheRetryNamesTheFile(Job job) throws Exception {
    words.at(
        Place.MAP,
        (word, attempt) -> {
          touch(engines.file(FILE).toFile());
          throw new IllegalStateException("once");
        });
    job.submit();
    assertThat(awaitCleanEnd(job, JobStatus.State.FAILED)).contains(FILE + " has changed");
  }

  private static void touch(File file) {
    assertThat(file.setLastModified(file.lastModified() + 5_000)).isTrue();
  }

  static final class Touching extends MapRunner<Object, Object, Object, Object> {
    @Override
    public void configure(JobConf conf) {
      touch(new File(Objects.requireNonNull(conf.get("file"))));
      throw new IllegalStateException("once");
    }
  }
}
