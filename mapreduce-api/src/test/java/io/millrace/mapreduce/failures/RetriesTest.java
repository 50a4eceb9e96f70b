package io.millrace.mapreduce.failures;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mapreduce.failures.Words.Place;
import io.millrace.mapreduce.testing.JobResult;
import io.millrace.mapreduce.testing.JobSetup;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobCounter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.junit.Before;
import org.junit.Test;

public class RetriesTest extends FailingJobs {
  private static final String LATE_LINE = "1000000000000001900";
  private static final CountDownLatch NEVER = new CountDownLatch(1);

  private JobSetup setup;
  private JobResult faultFree;

  @Before
  public void runWithoutFaults() throws Exception {
    input(Words.numbered(2000));
    engines.write("data/input/more.txt", Words.numbered(1950));
    setup = Words.in(engines.path("data/input"));
    faultFree = engines.run(engines.stock(), setup);
  }

  @Test
  public void failedAttemptsLeaveNoTraceInOutputOrCounters() throws Exception {
    Words.Hook lateInFirstAttempt =
        (word, attempt) -> {
          if (word.equals(LATE_LINE) && number(attempt) == 0) {
            throw new IllegalStateException("once");
          }
        };
    words.at(Place.MAP, lateInFirstAttempt);
    AtomicInteger reduceFaults = new AtomicInteger();
    words.at(
        Place.REDUCE,
        (word, attempt) -> {
          if (word.equals(LATE_LINE) && reduceFaults.incrementAndGet() % 2 == 1) {
            throw new IllegalStateException("every other time");
          }
        });
    for (String mode : List.of("pipelined", "materialized")) {
      for (int slots : List.of(1, 4)) {
        JobResult result =
            runLikeFaultFree(
                "millrace.mode=" + mode, "millrace.slots=" + slots, "millrace.memory=32k");
        assertThat(result.counter(JobCounter.NUM_FAILED_MAPS)).isEqualTo(2);
        assertThat(result.counter(JobCounter.NUM_FAILED_REDUCES)).isEqualTo(1);
      }
    }
  }

  @Test
  public void aFailedTaskCommitIsRetried() throws Exception {
    words.at(Place.TASK_COMMIT, (word, attempt) -> assertThat(number(attempt)).isPositive());
    assertThat(runLikeFaultFree().counter(JobCounter.NUM_FAILED_REDUCES)).isEqualTo(2);
  }

  @Test
  public void reducersThatBeganBeforeAMapFailedStartAgainAtNoCost() throws Exception {
    CountDownLatch mapMayFail = new CountDownLatch(1);
    words.at(
        Place.MAP_CLEANUP,
        (word, attempt) -> {
          if (attempt.getTaskAttemptID().toString().endsWith("_m_000000_0")) {
            mapMayFail.await();
            throw new IllegalStateException("at the very end");
          }
        });
    Job job = job("millrace.slots=2", "millrace.memory=32k", "mapreduce.reduce.maxattempts=1");
    job.submit();
    // Each request for status waits for a moment.
    while (job.getCounters().findCounter(JobCounter.TOTAL_LAUNCHED_REDUCES).getValue() == 0) {
      assertThat(job.isComplete()).isFalse();
    }
    mapMayFail.countDown();

    assertThat(job.waitForCompletion(false)).as(job.getStatus().getFailureInfo()).isTrue();
    JobResult result = JobResult.of(job);
    result.assertSameAs(faultFree);
    assertThat(result.counter(JobCounter.NUM_KILLED_REDUCES)).isPositive();
  }

  @Test
  public void aSilentAttemptTimesOutAndIsRetried() throws Exception {
    words.at(
        Place.MAP,
        (word, attempt) -> {
          if (attempt.getTaskAttemptID().toString().endsWith("_m_000001_0")) {
            NEVER.await();
          }
        });
    JobResult result = runLikeFaultFree("mapreduce.task.timeout=900");
    assertThat(result.counter(JobCounter.NUM_FAILED_MAPS)).isPositive();
  }

  @Test
  public void aToleratedMapContributesNothing() throws Exception {
    words.at(Place.MAP, (word, attempt) -> assertThat(word).isNotEqualTo("1000000000000001999"));
    JobResult result =
        engines.run(
            engines.millrace(
                "mapreduce.map.failures.maxpercent=50", "millrace.slots=4", "millrace.memory=32k"),
            setup);
    assertThat(result.lines()).hasSize(1950).allMatch(line -> line.endsWith("\t1"));
    assertThat(result.counter(Words.Seen.LINES)).isEqualTo(1950);
  }

  private JobResult runLikeFaultFree(String... settings) throws Exception {
    JobResult result = engines.run(engines.millrace(settings), setup);
    result.assertSameAs(faultFree);
    assertThat(result.counter(Words.Seen.LINES)).isEqualTo(3950);
    assertThat(result.counter(Words.Seen.GROUPS)).isEqualTo(2000);
    assertThat(engines.scratchFiles()).isEmpty();
    return result;
  }

  private static int number(TaskAttemptContext attempt) {
    return attempt.getTaskAttemptID().getId();
  }
}
