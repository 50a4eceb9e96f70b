package io.millrace.cluster.standalone;

import static io.millrace.cluster.standalone.DaemonsInProcess.stage;
import static io.millrace.core.tracker.JobStatus.State.KILLED;
import static io.millrace.core.tracker.JobStatus.State.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.millrace.cluster.Cluster;
import io.millrace.cluster.remote.Gateway;
import io.millrace.cluster.wire.Daemons;
import io.millrace.cluster.worker.TaskTrackerDaemon;
import io.millrace.core.graph.Edge;
import io.millrace.core.graph.Extension;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Output;
import io.millrace.core.graph.Payload;
import io.millrace.core.graph.Slice;
import io.millrace.core.graph.Stage;
import io.millrace.core.graph.StageGraph;
import io.millrace.core.graph.Storage;
import io.millrace.core.graph.TaskInput;
import io.millrace.core.page.Page;
import io.millrace.core.task.PageLease;
import io.millrace.core.task.PageSource;
import io.millrace.core.task.TaskContext;
import io.millrace.core.task.TaskProgram;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.JobTracker;
import io.millrace.core.tracker.Worker;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.net.AbstractDNSToSwitchMapping;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;

public class StandaloneClusterTest {
  @Rule public final DaemonsInProcess daemons = new DaemonsInProcess();
  @Rule public final Timeout timeout = Timeout.seconds(90);

  /** Puts each host in the rack of its first letter. */
  public static final class ByInitial extends AbstractDNSToSwitchMapping {
    @Override
    public List<String> resolve(List<String> hosts) {
      return hosts.stream().map(host -> "/" + host.charAt(0)).toList();
    }

    @Override
    public void reloadCachedMappings() {}

    @Override
    public void reloadCachedMappings(List<String> hosts) {}
  }

  private static List<TaskInput> on(String... hosts) {
    return Stream.of(hosts)
        .map(host -> new TaskInput(Payload.EMPTY, List.of(host), List.of()))
        .toList();
  }

  private static int pagesOf(int partition) {
    return partition % 50 == 7 ? 300 : partition % 3;
  }

  private static void write(TaskContext task, int partitions) throws IOException {
    for (int partition = 0; partition < partitions; partition++) {
      for (int i = 0; i < pagesOf(partition); i++) {
        byte[] page = task.memory().allocate(1000);
        Arrays.fill(page, (byte) 0);
        ByteBuffer.wrap(page).putInt(partition).putInt(task.attempt().task()).putInt(i);
        task.output(0).add(partition, new Page(page, 1000, 1, true));
      }
    }
  }

  private static void check(TaskContext task, int partition) throws IOException {
    PageSource pages = task.input(0, partition);
    for (int producer = 0; producer < 2; producer++) {
      for (int i = 0; i < pagesOf(partition); i++) {
        PageLease page = pages.next();
        ByteBuffer bytes = ByteBuffer.wrap(page.pin());
        assertThat(List.of(bytes.getInt(), bytes.getInt(), bytes.getInt()))
            .containsExactly(partition, producer, i);
        page.release();
      }
    }
    assertThat(pages.next()).isNull();
  }

  /** Returns the job, whose consumer has read 200 partitions of a producer on each worker. */
  private String shuffleBetween(String firstHost, String secondHost) throws Exception {
    daemons.startJobTracker();
    daemons.startWorker(firstHost);
    daemons.startWorker(secondHost);
    int partitions = 200;
    CyclicBarrier apart = new CyclicBarrier(2);
    Stage producers =
        stage(
            2,
            task -> {
              apart.await();
              write(task, partitions);
            });
    Stage consumer =
        stage(
            1,
            task -> {
              for (int partition = 0; partition < partitions; partition++) {
                check(task, partition);
              }
              for (int again : new int[] {199, 1, 2, 2}) {
                check(task, again);
              }
              task.setResult(Payload.of(new byte[] {42}));
            });
    String job = daemons.submit(StageGraph.EMPTY, true);
    JobTracker tracker = daemons.tracker();
    tracker.claim(job, List.of("file:/out"));
    tracker.extend(
        job,
        new Extension(
            0,
            List.of(producers, consumer),
            List.of(new Output(0, partitions, Storage.PIPELINED)),
            List.of(new Edge(0, 1, List.of(new Slice(0, 2, 0, partitions))))));
    assertThat(tracker.awaitResults(job, List.of(1), Duration.ofDays(1)))
        .containsExactly(List.of(Payload.of(new byte[] {42})));
    assertThat(tracker.tasks(job, 1).get(0).attempt().number()).isZero();
    tracker.release(job, List.of(0));
    tracker.seal(job);
    daemons.awaitEnd(job, SUCCEEDED);
    return job;
  }

  @Test
  public void pagesThatStayOnTheirHostAreNeitherCompressedNorNetworkBytes() throws Exception {
    String job = shuffleBetween("a1", "a1");

    assertThat(daemons.counter(job, "FETCHED_PAGE_BYTES")).isBetween(1_300_000L, 1_600_000L);
    assertThat(daemons.counter(job, "NETWORK_BYTES")).isZero();
    assertThat(daemons.cluster().slots(daemons.conf)).isEqualTo(2);
    assertThat(daemons.cluster().slotMemory(daemons.conf)).isEqualTo(16 << 20);
  }

  @Test
  public void pagesThatLeaveTheirHostAreCompressedAndCounted() throws Exception {
    String job = shuffleBetween("a1", "a2");

    assertThat(daemons.counter(job, "NETWORK_BYTES"))
        .isBetween(50_000L, 300_000L)
        .isEqualTo(daemons.counter(job, "FETCHED_PAGE_BYTES"));
  }

  private JobStatus.StageStatus place(String... hosts) throws Exception {
    daemons.conf.set("net.topology.node.switch.mapping.impl", ByInitial.class.getName());
    daemons.startJobTracker();
    daemons.startWorker("a1");
    daemons.startWorker("b1");
    CyclicBarrier inStep = new CyclicBarrier(2);
    String job = daemons.submit(StageGraph.of(stage(on(hosts), task -> inStep.await())), false);
    return daemons.awaitEnd(job, SUCCEEDED).stages().get(0);
  }

  @Test
  public void tasksGoToTheirHostOrElseTheirRack() throws Exception {
    JobStatus.StageStatus stage = place("a1", "a1", "a1", "b1", "b1", "b2");

    assertThat(List.of(stage.hostLocal(), stage.rackLocal())).containsExactly(5, 1);
    assertThat(daemons.tracker().workers()).extracting(Worker::rack).containsExactly("/a", "/b");
  }

  @Test
  public void withoutPlacementTasksTakeAnySlotAndAreStillCounted() throws Exception {
    daemons.conf.setBoolean("millrace.locality", false);

    assertThat(place("a1", "a1", "b1", "b1").hostLocal()).isEqualTo(2);
  }

  @Test
  public void aResentSubmissionIsOneJobAndAnotherWithItsIdIsRefused() throws Exception {
    daemons.startJobTracker();
    daemons.startWorker("a1");
    AtomicInteger runs = new AtomicInteger();
    JobSpec job = daemons.job(StageGraph.of(stage(1, task -> runs.incrementAndGet())), false);
    Gateway gateway = daemons.cluster().gateway();

    gateway.submit(job, 1);
    gateway.submit(job, 1);
    daemons.awaitEnd(job.id(), SUCCEEDED);
    assertThat(gateway.submit(job, 1).state()).isEqualTo(SUCCEEDED);

    assertThat(runs).hasValue(1);
    assertThatIOException().isThrownBy(() -> gateway.submit(job, 2)).withMessageContaining("taken");
  }

  @Test
  public void onlyAGrowingJobNeedsItsClient() throws Exception {
    daemons.conf.set("millrace.timeout", "1s");
    daemons.startJobTracker();
    String held = daemons.submit(StageGraph.EMPTY, true);
    Gateway silentClient = daemons.cluster().gateway();
    String whole = silentClient.submit(daemons.job(StageGraph.EMPTY, false), 1).id();
    String orphan = silentClient.submit(daemons.job(StageGraph.EMPTY, true), 2).id();

    assertThat(daemons.awaitEnd(orphan, KILLED).failure()).contains("client was silent");
    daemons.startWorker("a1");
    daemons.tracker().seal(held);
    daemons.awaitEnd(held, SUCCEEDED);
    daemons.awaitEnd(whole, SUCCEEDED);
  }

  @Test
  public void aRestartStopsEvenACommitAndWorkerAndClientGoOn() throws Exception {
    daemons.startJobTracker();
    daemons.startWorker("a1");
    String formerId = daemons.tracker().workers().get(0).id();
    CountDownLatch committing = new CountDownLatch(1);
    CountDownLatch stopped = new CountDownLatch(1);
    TaskProgram stalls =
        task -> {
          if (committing.getCount() > 0) {
            task.awaitCommitPermission(false);
            try {
              committing.countDown();
              new CountDownLatch(1).await();
            } finally {
              stopped.countDown();
            }
          }
        };
    daemons.submit(StageGraph.of(stage(1, stalls)), false);
    committing.await();

    daemons.stopJobTracker();
    FutureTask<String> waitingClient =
        new FutureTask<>(() -> daemons.submit(StageGraph.of(stage(1, task -> {})), false));
    Daemons.start("waiting client", waitingClient);
    daemons.startJobTracker();

    stopped.await();
    daemons.awaitEnd(waitingClient.get(), SUCCEEDED);
    assertThat(daemons.tracker().workers())
        .singleElement()
        .extracting(Worker::id)
        .isNotEqualTo(formerId);
  }

  @Test
  public void aWorkerThatIsToldToExitFinishesItsAttemptFirst() throws Exception {
    daemons.startJobTracker();
    TaskTrackerDaemon leaving = daemons.startWorker("a1");
    String id = daemons.tracker().workers().get(0).id();
    CyclicBarrier test = new CyclicBarrier(2);
    TaskProgram waits =
        task -> {
          test.await();
          test.await();
        };
    String job = daemons.submit(StageGraph.of(stage(1, waits)), false);
    test.await();

    Thread exit = Daemons.start("exit", leaving::close);
    // Asked here as well, so that the order is certain.
    daemons.cluster().gateway().drain(id);
    test.await();
    exit.join();

    assertThat(daemons.tracker().workers()).isEmpty();
    daemons.startWorker("a2");
    assertThat(daemons.awaitEnd(job, SUCCEEDED).stages().get(0).launched()).isEqualTo(1);
  }

  @Test
  public void aClientGivesUpOnAJobtrackerThatStaysAway() throws Exception {
    daemons.conf.set("millrace.reconnect", "300ms");
    daemons.startJobTracker();
    assertThat(daemons.tracker().jobs()).isEmpty();
    daemons.stopJobTracker();

    assertThatIOException()
        .isThrownBy(() -> daemons.tracker().jobs())
        .withMessageContainingAll(daemons.conf.get("millrace.jobtracker"), "millrace.reconnect");
  }

  @Test
  public void aMissingOrWrongSecretAndASecondJobtrackerAreRefused() throws Exception {
    daemons.startJobTracker();
    Configuration stranger = new Configuration(daemons.conf);
    stranger.set("millrace.home", daemons.newFolder().toString());

    assertThatIOException()
        .isThrownBy(() -> Cluster.of(stranger).newJobId())
        .withMessageContaining("There is no secret in");
    try (TaskTrackerDaemon worker = new TaskTrackerDaemon(stranger)) {
      assertThatIOException().isThrownBy(worker::serve).withMessageContaining("refuses the secret");
    }
    assertThatIOException()
        .isThrownBy(() -> Cluster.of(stranger).newJobId())
        .withMessageContaining("refuses the secret");
    assertThatIOException()
        .isThrownBy(() -> JobTrackerDaemon.start(daemons.conf))
        .withMessageContaining("Another jobtracker");
    assertThatIOException()
        .isThrownBy(() -> JobTrackerDaemon.start(stranger))
        .withMessageContaining("Cannot listen at " + stranger.get("millrace.jobtracker"));
    assertThat(daemons.tracker().workers()).isEmpty();
  }
}
