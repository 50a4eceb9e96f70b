package io.millrace.mapreduce.failures;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import io.millrace.mapreduce.failures.Words.Place;
import io.millrace.mapreduce.testing.JobResult;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobStatus.State;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;

public class StoppingTest extends FailingJobs {
  private final CountDownLatch release = new CountDownLatch(1);

  @Before
  public void writeInput() throws IOException {
    input(Words.numbered(2000));
  }

  @After
  public void releaseTasks() {
    release.countDown();
  }

  @Test
  public void aKilledJobLeavesNothing() throws Exception {
    for (Place place : List.of(Place.MAP_CLEANUP, Place.REDUCE)) {
      for (String mode : List.of("pipelined", "materialized")) {
        Job job = job("millrace.mode=" + mode, "millrace.slots=2", "millrace.memory=16k");
        submitAndHoldAt(place, job);
        assertThat(engines.scratchFiles()).isNotEmpty();
        job.killJob();
        assertThat(awaitCleanEnd(job, State.KILLED)).contains("Killed");
        words.at(place, (word, attempt) -> {});
      }
    }
  }

  @Test
  public void aTimeoutShowsWhereTheTaskStood() throws Exception {
    words.at(Place.MAP, (word, attempt) -> release.await());
    assertThat(failureOf(job("mapreduce.task.timeout=100", "mapreduce.map.maxattempts=1")))
        .contains("mapreduce.task.timeout", "offset 0 of", "Words$Mapping.map");
  }

  @Test
  public void aTaskThatIgnoresInterruptsLosesItsSlotAndPublishesNothing() throws Exception {
    CompletableFuture<Thread> stubborn = new CompletableFuture<>();
    words.at(
        Place.REDUCE,
        (word, attempt) -> {
          if (stubborn.complete(Thread.currentThread())) {
            Uninterruptibles.awaitUninterruptibly(release);
          }
        });
    Job job = job("millrace.slots=1");
    job.submit();
    Thread thread = stubborn.get();
    job.killJob();
    awaitCleanEnd(job, State.KILLED);

    assertThat(job("millrace.slots=1").waitForCompletion(false)).isTrue();
    assertThat(thread.isAlive()).isTrue();
    release.countDown();
    thread.join();
    awaitCleanEnd(job, State.KILLED);
  }

  @Test
  public void anInterruptThatATaskLeavesBehindDoesNoHarm() throws Exception {
    words.at(Place.MAP, (word, attempt) -> Thread.currentThread().interrupt());
    words.at(Place.REDUCE, (word, attempt) -> Thread.currentThread().interrupt());
    for (String mode : List.of("pipelined", "materialized")) {
      Job job = job("millrace.mode=" + mode, "millrace.memory=16k");
      assertThat(job.waitForCompletion(false)).as(job.getStatus().getFailureInfo()).isTrue();
      assertThat(JobResult.of(job).lines()).hasSize(2000);
    }
  }

  @Test
  public void aSecondJobOnOneOutputIsRefusedAndHarmsNotTheFirst() throws Exception {
    Job first = job();
    first.setOutputFormatClass(Unchecked.class);
    Job second = job();
    second.setOutputFormatClass(Unchecked.class);
    FileOutputFormat.setOutputPath(second, FileOutputFormat.getOutputPath(first));
    submitAndHoldAt(Place.REDUCE, first);

    assertThatThrownBy(second::submit)
        .isInstanceOf(IOException.class)
        .hasMessageContaining(output(first).toString());

    release.countDown();
    assertThat(first.waitForCompletion(false)).isTrue();
    assertThat(JobResult.of(first).lines()).hasSize(2000);
    assertOnlyAnEmptyStagingAreaIsLeft();
  }

  /** Stands for two jobs that both looked for the directory before either had made it. */
  static final class Unchecked extends TextOutputFormat<Object, Object> {
    @Override
    public void checkOutputSpecs(JobContext job) {}
  }

  private void submitAndHoldAt(Place place, Job job) throws Exception {
    CountDownLatch reached = new CountDownLatch(1);
    words.at(
        place,
        (word, attempt) -> {
          reached.countDown();
          release.await();
        });
    job.submit();
    reached.await();
  }
}
