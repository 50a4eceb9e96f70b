package io.millrace.cluster;

import static io.millrace.cluster.ScriptedJobs.receive;
import static io.millrace.cluster.ScriptedJobs.send;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.graph.Slice;
import io.millrace.core.graph.Storage;
import io.millrace.core.task.PageSink;
import io.millrace.core.task.TaskContext;
import io.millrace.core.tracker.JobStatus.State;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** Graphs other than map and reduce. Each page spells out the path that it has taken. */
@RunWith(Parameterized.class)
public class GraphsTest {
  @Rule public final ScriptedJobs jobs = new ScriptedJobs();

  @Parameterized.Parameter(0)
  public Storage storage;

  @Parameterized.Parameter(1)
  public int workers;

  @Parameterized.Parameter(2)
  public int slots;

  private final Map<String, List<String>> received = new ConcurrentHashMap<>();

  @Parameterized.Parameters(name = "{0} on {1} x {2} slots")
  public static Object[][] clusters() {
    return new Object[][] {
      {Storage.PIPELINED, 1, 1},
      {Storage.PIPELINED, 1, 8},
      {Storage.MATERIALIZED, 1, 1},
      {Storage.MATERIALIZED, 3, 2}
    };
  }

  @Before
  public void startWorkers() throws IOException {
    for (int i = 0; i < workers; i++) {
      jobs.addWorker(slots);
    }
  }

  @Test
  public void aChainDeliversInTheOrderOfItsProducers() throws Exception {
    relayStages(2, 3, 1);
    jobs.partition(0, 1, storage);
    jobs.partition(1, 2, storage);
    jobs.submit();
    jobs.awaitEnd(State.SUCCEEDED);
    assertThat(received.get("c0")).containsExactly("a0b0", "a1b0", "a0b1", "a1b1", "a0b2", "a1b2");
  }

  @Test
  public void aDiamondDeliversAlongBothSidesThoughEveryTaskFailsOnce() throws Exception {
    for (int tasks : List.of(2, 1, 2, 2)) {
      jobs.addStage(
          tasks,
          task -> {
            relay(task);
            assertThat(task.attempt().number()).isPositive();
          });
    }
    jobs.partition(0, 1, storage);
    jobs.partition(0, 2, storage);
    jobs.partition(1, 3, storage);
    jobs.partition(2, 3, storage);
    jobs.submit();
    jobs.awaitEnd(State.SUCCEEDED);
    assertThat(received.get("d0"))
        .containsExactly("a0b0", "a1b0", "a0c0", "a1c0", "a0c1", "a1c1")
        .isEqualTo(received.get("d1"));
  }

  @Test
  public void aBroadcastReachesEveryConsumerBesideItsOwnPartition() throws Exception {
    relayStages(20, 1, 3);
    jobs.broadcast(0, 2, storage);
    jobs.partition(1, 2, storage);
    jobs.submit();
    jobs.awaitEnd(State.SUCCEEDED);
    for (String consumer : List.of("c0", "c1", "c2")) {
      assertThat(received.get(consumer)).hasSize(21).startsWith("a0", "a1").endsWith("a19", "b0");
    }
  }

  @Test
  public void aStageMayHaveNoTasksOrIgnoreItsEdges() throws Exception {
    relayStages(0, 2);
    jobs.addStage(2, task -> {});
    relayStages(1);
    jobs.partition(0, 1, storage);
    jobs.partition(1, 2, storage);
    jobs.partition(2, 3, storage);
    jobs.partition(1, 3, storage);
    jobs.submit();
    jobs.awaitEnd(State.SUCCEEDED);
    assertThat(received.get("b0")).isEmpty();
    assertThat(received.get("d0")).isEmpty();
  }

  @Test
  public void aFailedJobGivesBackWhatItsTasksHeld() throws Exception {
    relayStages(20);
    jobs.addStage(
        2,
        task -> {
          hoard(task);
          throw new IOException("out of luck");
        });
    jobs.partition(0, 1, storage);
    jobs.submit();
    assertThat(jobs.awaitEnd(State.FAILED).failure()).contains("out of luck");
  }

  @Test
  public void aKilledJobGivesBackWhatItsTasksHeld() throws Exception {
    CountDownLatch holding = new CountDownLatch(1);
    relayStages(20);
    jobs.addStage(
        2,
        task -> {
          hoard(task);
          holding.countDown();
          new CountDownLatch(1).await();
        });
    jobs.partition(0, 1, storage);
    jobs.submit();
    holding.await();
    jobs.jobTracker.kill(ScriptedJobs.JOB, "enough");
    assertThat(jobs.awaitEnd(State.KILLED).failure()).contains("enough");
  }

  private static void hoard(TaskContext task) throws IOException {
    task.input(0, task.attempt().task()).next().pin();
    task.memory().allocate(5000);
    task.memory().allocateLongs(600);
  }

  private void relayStages(int... tasks) {
    for (int count : tasks) {
      jobs.addStage(count, this::relay);
    }
  }

  /** Adds the task's name to all that it reads, and sends that to every partition. */
  private void relay(TaskContext task) throws IOException {
    int stage = task.attempt().stage();
    String name = Character.toString('a' + stage) + task.attempt().task();
    List<Integer> inputs = task.job().graph().edgesInto(stage);
    List<String> texts = new ArrayList<>(inputs.isEmpty() ? List.of("") : List.of());
    for (int edge : inputs) {
      Slice slice = task.job().graph().edges().get(edge).slices().get(task.attempt().task());
      texts.addAll(receive(task.input(edge, slice.firstPartition())));
    }
    received.put(name, texts);
    for (int output : task.job().graph().outputsOf(stage)) {
      PageSink sink = task.output(output);
      for (String text : texts) {
        for (int partition = 0; partition < sink.partitions(); partition++) {
          send(task, sink, partition, text + name);
        }
      }
    }
  }
}
