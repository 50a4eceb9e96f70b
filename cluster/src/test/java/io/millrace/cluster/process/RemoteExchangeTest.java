package io.millrace.cluster.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cluster.wire.Secrets;
import io.millrace.core.graph.Edge;
import io.millrace.core.graph.Environment;
import io.millrace.core.graph.Extension;
import io.millrace.core.graph.FailurePolicy;
import io.millrace.core.graph.Isolation;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Output;
import io.millrace.core.graph.Payload;
import io.millrace.core.graph.Program;
import io.millrace.core.graph.Slice;
import io.millrace.core.graph.Stage;
import io.millrace.core.graph.StageGraph;
import io.millrace.core.graph.Storage;
import io.millrace.core.graph.TaskInput;
import io.millrace.core.page.Page;
import io.millrace.core.task.JobLifecycle;
import io.millrace.core.task.PageLease;
import io.millrace.core.task.PageSource;
import io.millrace.core.task.TaskContext;
import io.millrace.core.task.TaskProgram;
import io.millrace.core.tracker.JobStatus;
import io.millrace.jobtracker.JobTrackerService;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import org.apache.hadoop.conf.Configuration;
import org.junit.Rule;
import org.junit.Test;

/** Two producers and a consumer in real processes, each of which the test leads by a socket. */
public class RemoteExchangeTest {
  /** More than an attempt keeps connections. */
  private static final int PARTITIONS = 20;

  @Rule public final Secrets folders = new Secrets();

  /** Does nothing around the tasks. */
  public static final class NoLifecycle implements JobLifecycle {
    @Override
    public void setUp(TaskContext context) {}

    @Override
    public void commit(TaskContext context) {}

    @Override
    public void abort(TaskContext context, boolean killed) {}
  }

  /** The first task writes a page for each byte that the test sends. The second has none. */
  public static final class Producing implements TaskProgram {
    @Override
    public void run(TaskContext context) throws IOException {
      if (context.attempt().task() > 0) {
        return;
      }
      try (Socket test = call(context)) {
        for (int next; (next = test.getInputStream().read()) >= 0; ) {
          byte[] bytes = context.memory().allocate(1);
          bytes[0] = (byte) next;
          context.output(0).add(0, new Page(bytes, 1, 1, true));
        }
      }
    }
  }

  /** Sends the test each page's byte. */
  public static final class Consuming implements TaskProgram {
    @Override
    public void run(TaskContext context) throws IOException {
      try (Socket test = call(context)) {
        PageSource pages = context.input(0, 0);
        for (var page = pages.next(); page != null; page = pages.next()) {
          test.getOutputStream().write(page.pin()[0]);
          page.release();
        }
      }
    }
  }

  /** Writes the pages 0, 1 and 2 to every partition, once the test hangs up. */
  public static final class Caching implements TaskProgram {
    @Override
    public void run(TaskContext context) throws IOException {
      try (Socket test = call(context)) {
        test.getInputStream().readAllBytes();
      }
      for (int i = 0; i < 3 * PARTITIONS; i++) {
        byte[] bytes = context.memory().allocate(1);
        bytes[0] = (byte) (i / PARTITIONS);
        context.output(0).add(i % PARTITIONS, new Page(bytes, 1, 1, true));
      }
    }
  }

  /** Takes a page from each partition in turn, and gives their bytes as its result. */
  public static final class Interleaving implements TaskProgram {
    @Override
    public void run(TaskContext context) throws IOException {
      Queue<PageSource> sources = new ArrayDeque<>();
      for (int partition = 0; partition < PARTITIONS; partition++) {
        sources.add(context.input(context.attempt().stage() - 1, partition));
      }
      StringBuilder read = new StringBuilder();
      while (!sources.isEmpty()) {
        PageSource source = sources.remove();
        PageLease page = source.next();
        if (page != null) {
          read.append(page.pin()[0]);
          page.release();
          sources.add(source);
        }
      }
      context.setResult(Payload.of(read.toString().getBytes(UTF_8)));
    }
  }

  private static Socket call(TaskContext context) throws IOException {
    int port = Integer.parseInt(new String(context.programPayload().toByteArray(), UTF_8));
    Socket test = new Socket(InetAddress.getLoopbackAddress(), port);
    new DataOutputStream(test.getOutputStream()).writeLong(ProcessHandle.current().pid());
    return test;
  }

  private static long pid(Socket task) throws IOException {
    return new DataInputStream(task.getInputStream()).readLong();
  }

  private static Stage stage(Class<?> program, int tasks, ServerSocket test) {
    Payload port = Payload.of(Integer.toString(test.getLocalPort()).getBytes(UTF_8));
    return new Stage(
        program.getSimpleName(),
        Program.of(program, port),
        Collections.nCopies(tasks, TaskInput.NONE),
        FailurePolicy.DEFAULT);
  }

  private static JobSpec job(StageGraph graph, boolean growing, Path exchange) {
    Payload settings = Payload.of("<configuration/>".getBytes(UTF_8));
    return new JobSpec(
        "job",
        "exchange",
        graph,
        Program.of(NoLifecycle.class, Payload.EMPTY),
        new Environment(
            "user",
            settings,
            Payload.EMPTY,
            Isolation.PROCESS,
            List.of(),
            List.of(),
            false,
            exchange.toUri().toString()),
        List.of(),
        Integer.MAX_VALUE,
        growing);
  }

  @Test(timeout = 120_000)
  public void aConsumerReadsEachPageOfAnotherProcessWhileItsProducerRuns() throws Exception {
    Configuration conf = new Configuration();
    conf.setInt("millrace.slots", 2);
    Path scratch = folders.privateDirectory();
    try (ServerSocket producers = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        ServerSocket consumers = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        JobTrackerService tracker = new JobTrackerService()) {
      StageGraph graph =
          StageGraph.shuffle(
              stage(Producing.class, 2, producers),
              stage(Consuming.class, 1, consumers),
              Storage.PIPELINED);
      JobSpec job = job(graph, false, scratch.resolve("exchange"));
      JobProcesses processes = JobProcesses.prepare(tracker, job, conf, scratch);
      tracker.submit(processes.job());
      processes.start();

      try (Socket producer = producers.accept();
          Socket consumer = consumers.accept()) {
        assertThat(pid(producer)).isNotEqualTo(pid(consumer));
        for (int page = 1; page <= 100; page++) {
          producer.getOutputStream().write(page);
          assertThat(consumer.getInputStream().read()).isEqualTo(page);
        }
        producer.shutdownOutput();
        assertThat(consumer.getInputStream().read()).isEqualTo(-1);
      }

      JobStatus end = tracker.awaitEnd("job", Duration.ofMinutes(1));
      assertThat(end.state()).as(end.failure()).isEqualTo(JobStatus.State.SUCCEEDED);
      assertThat(ProcessHandle.current().descendants()).isEmpty();
      assertThat(scratch).isEmptyDirectory();
    }
  }

  @Test(timeout = 120_000)
  public void aGrowingJobHoldsPagesInSeveralProcessesAndRecomputesThoseOfOneThatDies()
      throws Exception {
    Configuration conf = new Configuration();
    conf.setInt("millrace.slots", 2);
    Path scratch = folders.privateDirectory();
    try (ServerSocket tasks = new ServerSocket(0, 2, InetAddress.getLoopbackAddress());
        JobTrackerService tracker = new JobTrackerService()) {
      JobSpec job = job(StageGraph.EMPTY, true, scratch.resolve("exchange"));
      JobProcesses processes = JobProcesses.prepare(tracker, job, conf, scratch);
      tracker.submit(processes.job());
      processes.start();
      List<Output> cache = List.of(new Output(0, PARTITIONS, Storage.PIPELINED));
      tracker.extend(
          "job", new Extension(0, List.of(stage(Caching.class, 2, tasks)), cache, List.of()));
      long holder;
      try (Socket first = tasks.accept();
          Socket second = tasks.accept()) {
        holder = pid(first);
        assertThat(pid(second)).isNotEqualTo(holder);
      }
      addReader(tracker, 1, tasks);
      assertReadAll(tracker, 1);
      tracker.release("job", List.of(1));

      ProcessHandle doomed = ProcessHandle.of(holder).orElseThrow();
      doomed.destroyForcibly();
      doomed.onExit().get();
      addReader(tracker, 2, tasks);
      try (Socket rerun = tasks.accept()) {
        assertThat(pid(rerun)).isNotEqualTo(holder);
      }
      assertReadAll(tracker, 2);
      assertThat(tracker.tasks("job", 0))
          .filteredOn(task -> task.attempt().number() > 0)
          .hasSize(1);

      tracker.seal("job");
      JobStatus end = tracker.awaitEnd("job", Duration.ofMinutes(1));
      assertThat(end.state()).as(end.failure()).isEqualTo(JobStatus.State.SUCCEEDED);

      assertThat(scratch).isEmptyDirectory();
    }
  }

  private static void addReader(JobTrackerService tracker, int index, ServerSocket test)
      throws Exception {
    Edge all = new Edge(0, index, List.of(new Slice(0, 2, 0, PARTITIONS)));
    tracker.extend(
        "job",
        new Extension(index, List.of(stage(Interleaving.class, 1, test)), List.of(), List.of(all)));
  }

  private static void assertReadAll(JobTrackerService tracker, int stage) throws Exception {
    String ofProducer = "0".repeat(PARTITIONS) + "1".repeat(PARTITIONS) + "2".repeat(PARTITIONS);
    assertThat(tracker.awaitResults("job", List.of(stage), Duration.ofMinutes(1)))
        .containsExactly(List.of(Payload.of(ofProducer.repeat(2).getBytes(UTF_8))));
  }
}
