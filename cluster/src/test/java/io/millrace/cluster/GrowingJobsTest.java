package io.millrace.cluster;

import static io.millrace.cluster.ScriptedJobs.JOB;
import static io.millrace.cluster.ScriptedJobs.receive;
import static io.millrace.cluster.ScriptedJobs.send;
import static io.millrace.cluster.ScriptedJobs.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import io.millrace.core.graph.Edge;
import io.millrace.core.graph.Payload;
import io.millrace.core.graph.Slice;
import io.millrace.core.graph.StageGraph;
import io.millrace.core.graph.Storage;
import io.millrace.core.task.PageSource;
import io.millrace.core.task.TaskContext;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.JobStatus.State;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

public class GrowingJobsTest {
  @Rule public final ScriptedJobs jobs = new ScriptedJobs();

  @Before
  public void start() throws Exception {
    jobs.addWorker(2);
    jobs.submit(StageGraph.EMPTY, true);
  }

  @Test
  public void aHeldOutputIsReadBySlicesOfLaterStages() throws Exception {
    jobs.extend(3, 3, Storage.PIPELINED, GrowingJobsTest::twoPagesToEachPartition);
    results(0);
    for (int stage = 1; stage <= 2; stage++) {
      int edge = stage - 1;
      jobs.extend(
          1,
          0,
          Storage.PIPELINED,
          task -> {
            PageSource resumed = task.input(edge, 2);
            String first = text(resumed.next());
            text(task.input(edge, 1).next());
            setResult(task, first + receive(task.input(edge, 1)) + receive(resumed));
          },
          new Edge(0, stage, List.of(new Slice(1, 3, 1, 3))));
      assertThat(results(stage)).containsExactly("1.2a[1.1a, 1.1b, 2.1a, 2.1b][1.2b, 2.2a, 2.2b]");
    }
    seal();
  }

  @Test
  public void manyFilesAndAbandonedSourcesTakeFewDescriptors() throws Exception {
    int files = 120;
    int partitions = 100;
    var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    jobs.extend(files, partitions, Storage.MATERIALIZED, GrowingJobsTest::twoPagesToEachPartition);
    jobs.extend(
        1,
        0,
        Storage.PIPELINED,
        task -> {
          long before = system.getOpenFileDescriptorCount();
          List<PageSource> halfRead = new ArrayList<>();
          for (int partition = 0; partition < partitions; partition++) {
            halfRead.add(task.input(0, partition));
            assertThat(text(halfRead.get(partition).next())).isEqualTo("0." + partition + "a");
          }
          for (int partition = 0; partition < partitions; partition++) {
            assertThat(receive(halfRead.get(partition)))
                .hasSize(2 * files - 1)
                .startsWith("0." + partition + "b")
                .endsWith((files - 1) + "." + partition + "b");
            assertThat(system.getOpenFileDescriptorCount() - before).isLessThan(70);
          }
        },
        new Edge(0, 1, List.of(new Slice(0, files, 0, partitions))));
    results(1);
    assertThat(seal().stages().get(1).failed()).isZero();
  }

  @Test
  public void theFilesOfAForgottenStageGoWhileTheJobLives() throws Exception {
    jobs.extend(1, 1, Storage.MATERIALIZED, GrowingJobsTest::twoPagesToEachPartition);
    results(0);
    assertThat(jobs.exchange()).isNotEmptyDirectory();
    try (WatchService changes = jobs.exchange().getFileSystem().newWatchService()) {
      jobs.exchange().register(changes, StandardWatchEventKinds.ENTRY_DELETE);
      jobs.jobTracker.release(JOB, List.of(0));
      assertThat(changes.poll(1, TimeUnit.MINUTES)).isNotNull();
    }
    assertThat(jobs.exchange()).isEmptyDirectory();
    seal();
  }

  @Test
  public void aKilledJobShowsItsAbortWhatIsHeldAndRemovesTheClientsFiles() throws Exception {
    Path kept = Files.createDirectories(jobs.exchange()).resolve("kept by the client");
    Files.writeString(kept, "rows");
    jobs.extend(1, 0, Storage.PIPELINED, task -> {});
    jobs.extend(1, 0, Storage.PIPELINED, task -> new CountDownLatch(1).await());
    results(0);
    jobs.jobTracker.release(JOB, List.of(0));
    assertThat(jobs.jobTracker.awaitResults(JOB, List.of(1), Duration.ZERO)).isNull();
    jobs.jobTracker.kill(JOB, "enough");
    assertThat(jobs.jobTracker.awaitResults(JOB, List.of(1), Duration.ofMinutes(1))).isNull();
    jobs.awaitEnd(State.KILLED);
    assertThat(ScriptedJobs.HELD_AT_ABORT).hasSize(1);
  }

  private static void twoPagesToEachPartition(TaskContext task) throws IOException {
    for (int partition = 0; partition < task.output(0).partitions(); partition++) {
      for (String page : List.of("a", "b")) {
        send(task, task.output(0), partition, task.attempt().task() + "." + partition + page);
      }
    }
  }

  private static void setResult(TaskContext task, String text) {
    task.setResult(Payload.of(text.getBytes(UTF_8)));
  }

  private List<String> results(int stage) throws Exception {
    var results = jobs.jobTracker.awaitResults(JOB, List.of(stage), Duration.ofMinutes(1));
    assertThat(results).as(jobs.jobTracker.jobs().get(0).failure()).isNotNull();
    return results.get(0).stream().map(result -> new String(result.toByteArray(), UTF_8)).toList();
  }

  private JobStatus seal() throws Exception {
    jobs.jobTracker.seal(JOB);
    return jobs.awaitEnd(State.SUCCEEDED);
  }
}
