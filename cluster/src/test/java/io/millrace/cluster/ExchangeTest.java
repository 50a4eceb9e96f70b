package io.millrace.cluster;

import static io.millrace.cluster.ScriptedJobs.receive;
import static io.millrace.cluster.ScriptedJobs.send;
import static io.millrace.cluster.ScriptedJobs.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.graph.Storage;
import io.millrace.core.task.PageSink;
import io.millrace.core.task.PageSource;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.JobStatus.State;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.Rule;
import org.junit.Test;

public class ExchangeTest {
  @Rule public final ScriptedJobs jobs = new ScriptedJobs();

  private final List<String> events = new CopyOnWriteArrayList<>();
  private final CountDownLatch firstPageRead = new CountDownLatch(1);

  @Test
  public void aPipelinedConsumerReadsWhileItsProducerRuns() throws Exception {
    jobs.addWorker(2);
    jobs.addStage(
        1,
        task -> {
          PageSink sink = task.output(0);
          send(task, sink, 0, "first");
          firstPageRead.await();
          events.add("producer goes on");
          send(task, sink, 0, "second");
        });
    jobs.addStage(
        1,
        task -> {
          PageSource source = task.input(0, 0);
          events.add(text(source.next()));
          firstPageRead.countDown();
          events.addAll(receive(source));
        });
    run(Storage.PIPELINED);
    assertThat(events).containsExactly("first", "producer goes on", "second");
  }

  @Test
  public void aMaterializedConsumerStartsOnlyAfterItsProducers() throws Exception {
    jobs.addWorker(4);
    jobs.addStage(
        2,
        task -> {
          send(task, task.output(0), 0, "page");
          JobStatus status = jobs.jobTracker.jobs().get(0);
          events.add("consumers launched: " + status.stages().get(1).launched());
        });
    jobs.addStage(1, task -> events.addAll(receive(task.input(0, 0))));
    run(Storage.MATERIALIZED);
    assertThat(events)
        .containsExactly("consumers launched: 0", "consumers launched: 0", "page", "page");
  }

  @Test
  public void aConsumerNeverMixesTwoAttemptsOfAProducer() throws Exception {
    jobs.addWorker(2);
    jobs.addStage(
        1,
        task -> {
          PageSink sink = task.output(0);
          send(task, sink, 0, "first of " + task.attempt().number());
          firstPageRead.await();
          assertThat(task.attempt().number()).isPositive();
          send(task, sink, 0, "second of " + task.attempt().number());
        });
    jobs.addStage(
        1,
        task -> {
          PageSource source = task.input(0, 0);
          String first = text(source.next());
          firstPageRead.countDown();
          events.add(first + ", " + receive(source));
        });
    JobStatus status = run(Storage.PIPELINED);
    assertThat(events).containsExactly("first of 1, [second of 1]");
    assertThat(status.stages().get(1).failed()).isZero();
  }

  @Test
  public void damagedSpillsAreRecomputedOnOneSlot() throws Exception {
    assertRecoversFromDamageIn(jobs.addWorker(1), Storage.PIPELINED);
  }

  @Test
  public void damagedMaterializedPagesAreRecomputedOnOneSlot() throws Exception {
    jobs.addWorker(1);
    assertRecoversFromDamageIn(jobs.exchange(), Storage.MATERIALIZED);
  }

  /** The consumer even swallows the exception. */
  private void assertRecoversFromDamageIn(Path directory, Storage storage) throws Exception {
    jobs.addStage(
        1,
        task -> {
          PageSink sink = task.output(0);
          for (int i = 0; i < 30; i++) {
            send(task, sink, 0, "page");
          }
        });
    jobs.addStage(
        1,
        task -> {
          if (task.attempt().number() == 0) {
            damageFilesIn(directory);
          }
          try {
            assertThat(receive(task.input(0, 0))).isEqualTo(Collections.nCopies(30, "page"));
            events.add("complete");
          } catch (IOException e) {
            events.add("swallowed");
          }
        });
    JobStatus status = run(storage);
    assertThat(events).containsExactly("swallowed", "complete");
    assertThat(status.stages().get(0).launched()).isEqualTo(2);
    assertThat(status.stages().get(1).failed()).isZero();
  }

  private static void damageFilesIn(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        byte[] bytes = Files.readAllBytes(file);
        bytes[bytes.length / 2] ^= 1;
        Files.write(file, bytes);
      }
    }
  }

  private JobStatus run(Storage storage) throws Exception {
    jobs.partition(0, 1, storage);
    jobs.submit();
    return jobs.awaitEnd(State.SUCCEEDED);
  }
}
