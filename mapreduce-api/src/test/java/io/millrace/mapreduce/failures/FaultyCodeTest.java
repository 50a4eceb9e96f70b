package io.millrace.mapreduce.failures;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mapreduce.failures.Words.Place;
import io.millrace.mapreduce.testing.JobResult;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.lib.IdentityMapper;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobCounter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.junit.Before;
import org.junit.Test;

public class FaultyCodeTest extends FailingJobs {
  @Before
  public void writeInput() throws IOException {
    input("one\ntwo\nbad\nfour\nfive\n");
  }

  @Test
  public void aMappersExceptionComesWithItsRecord() throws Exception {
    failAt(Place.MAP);
    for (String setting :
        List.of(
            "millrace.mode=pipelined", "millrace.mode=materialized", "millrace.fastpaths=false")) {
      Job job = job(setting);
      assertBlames(failureOf(job), "Mapping.map", "_m_000000_3", "offset 8 of", "input/words.txt");
      assertThat(job.getCounters().findCounter(JobCounter.NUM_FAILED_MAPS).getValue()).isEqualTo(4);
    }
  }

  @Test
  public void anOldMappersExceptionComesWithItsRecord() throws Exception {
    for (boolean fast : List.of(true, false)) {
      Job job =
          engines.job(
              engines.millrace("millrace.fastpaths=" + fast),
              old -> {
                FileInputFormat.addInputPath(old, engines.path("data/input"));
                ((JobConf) old.getConfiguration()).setMapperClass(OldFailing.class);
              });
      assertThat(failureOf(job))
          .contains("IOException: out of luck", "OldFailing.map", "offset 8 of", "input/words.txt");
    }
  }

  static final class OldFailing extends IdentityMapper<Object, Object> {
    @Override
    public void map(
        Object offset, Object line, OutputCollector<Object, Object> output, Reporter reporter)
        throws IOException {
      if (line.toString().equals("bad")) {
        throw new IOException("out of luck");
      }
    }
  }

  @Test
  public void aMapOnlyJobPublishesNothingIfOneMapFails() throws Exception {
    engines.write("data/input/first.txt", Words.numbered(10));
    failAt(Place.MAP);
    Job job = job("millrace.slots=1");
    job.setNumReduceTasks(0);
    assertBlames(failureOf(job), "Mapping.map", "_m_000001_", "offset 8 of", "input/words.txt");
  }

  @Test
  public void aPartitionersExceptionComesWithItsRecord() throws Exception {
    failAt(Place.PARTITION);
    assertBlames(
        failureOf(job()), "Partitioning.getPartition", "_m_000000_", "offset 8 of", "words.txt");
  }

  @Test
  public void aCombinersExceptionComesWithItsSplit() throws Exception {
    failAt(Place.COMBINE);
    Job job = job();
    job.setCombinerClass(Words.Combining.class);
    assertBlames(failureOf(job), "Combining.reduce", "_m_000000_", "words.txt");
  }

  @Test
  public void aComparatorsExceptionComesWithItsAttempt() throws Exception {
    failAt(Place.COMPARE);
    Job job = job();
    job.setSortComparatorClass(Words.Comparing.class);
    assertBlames(failureOf(job), "Comparing.compare", "attempt_");
  }

  @Test
  public void aReducersExceptionComesWithItsGroup() throws Exception {
    failAt(Place.REDUCE);
    for (String mode : List.of("pipelined", "materialized")) {
      assertBlames(
          failureOf(job("millrace.mode=" + mode)), "Reducing.enter", "_r_0000", "key group");
    }
  }

  @Test
  public void anExceptionInJobSetupIsReported() throws Exception {
    failAt(Place.JOB_SETUP);
    assertBlames(failureOf(job()), "Committing.setupJob", "setup of job_");
  }

  @Test
  public void anExceptionInTaskCommitIsReported() throws Exception {
    failAt(Place.TASK_COMMIT);
    assertBlames(failureOf(job()), "Committing.commitTask", "_r_0000");
  }

  @Test
  public void anExceptionInJobCommitIsReported() throws Exception {
    failAt(Place.JOB_COMMIT);
    assertBlames(failureOf(job()), "Committing.commitJob", "commit of job_");
  }

  @Test
  public void aTaskCommitIsNotRetriedUnderAlgorithmTwo() throws Exception {
    failAt(Place.TASK_COMMIT);
    Job job = job("mapreduce.fileoutputcommitter.algorithm.version=2");
    job.setNumReduceTasks(1);
    assertBlames(failureOf(job), "Committing.commitTask", "_r_000000_0", "algorithm 2");
  }

  @Test
  public void aStackOverflowIsReportedBriefly() throws Exception {
    words.at(Place.MAP, (word, attempt) -> assertThat(depth(1)).isPositive());
    String failure = failureOf(job("mapreduce.map.maxattempts=1"));
    assertThat(failure).contains("StackOverflowError", "FaultyCodeTest.depth");
    assertThat(failure.lines().count()).isLessThan(60);
  }

  @Test
  public void exceptionsThatCauseEachOtherAreReported() throws Exception {
    words.at(
        Place.MAP,
        (word, attempt) -> {
          IllegalStateException first = new IllegalStateException("the hen");
          first.initCause(new IllegalStateException("the egg", first));
          throw first;
        });
    assertThat(failureOf(job())).contains("the hen", "the egg");
  }

  @Test
  public void anExceptionThatCannotTellItsMessageIsNamed() throws Exception {
    words.at(
        Place.MAP,
        (word, attempt) -> {
          throw new Speechless();
        });
    assertThat(failureOf(job())).contains("FaultyCodeTest$Speechless", "offset 0 of");
  }

  private static final class Speechless extends RuntimeException {
    @Override
    public String getMessage() {
      throw new UnsupportedOperationException();
    }
  }

  @Test
  public void aMapperCannotHideThatRecordsWereLost() throws Exception {
    input(Words.numbered(20_000));
    AtomicBoolean first = new AtomicBoolean(true);
    words.at(
        Place.COMPARE,
        (word, attempt) -> {
          if (first.getAndSet(false)) {
            throw new IllegalStateException("out of luck");
          }
        });
    Job job = job("millrace.memory=64k", "mapreduce.map.maxattempts=1");
    job.setMapperClass(Words.Swallowing.class);
    job.setSortComparatorClass(Words.Comparing.class);
    assertBlames(failureOf(job), "Comparing.compare", "_m_000000_0");
  }

  @Test
  public void aMapperMaySkipARecordThatItsPartitionerRefuses() throws Exception {
    failAt(Place.PARTITION);
    JobResult result =
        engines.assertAgree(
            job -> {
              Words.in(engines.path("data/input")).configure(job);
              job.setMapperClass(Words.Swallowing.class);
            });
    assertThat(result.lines()).containsExactlyInAnyOrder("one\t1", "two\t1", "four\t1", "five\t1");
  }

  private static int depth(int reached) {
    return reached == 0 ? 0 : 1 + depth(reached + 1);
  }

  private void failAt(Place place) {
    words.at(
        place,
        (word, attempt) -> {
          if (word.isEmpty() || word.equals("bad")) {
            throw new IllegalStateException("out of luck");
          }
        });
  }

  private static void assertBlames(String failure, String frame, String... whereabouts) {
    assertThat(failure)
        .contains("IllegalStateException: out of luck", "Words$" + frame + "(Words.java:")
        .contains(whereabouts)
        .doesNotContainPattern("at io\\.millrace\\.(?!mapreduce\\.failures)");
  }
}
