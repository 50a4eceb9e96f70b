package io.millrace.cli.faults;

import static io.millrace.core.graph.Storage.PIPELINED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.millrace.cli.RealDaemons.Daemon;
import io.millrace.cli.faults.Gates.Hold;
import io.millrace.cluster.pages.PageClient;
import io.millrace.cluster.wire.Addresses;
import io.millrace.cluster.wire.Secret;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Worker;
import io.millrace.tasktracker.exchange.PageRequest;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.Test;

/** Callers without the cluster's secret, while a job is running. */
public class Strangers extends OnTheCluster {
  @Test
  public void nobodySubmitsJoinsOrFetchesWithoutTheSecretAndTheJobGoesOn() throws Exception {
    Run run = prepare(Api.MAPREDUCE, PIPELINED);
    Hold consumer = run.gates.hold("consumer . start");
    run.start();
    consumer.await();
    Path otherHome = cluster.newFolder().toPath().resolve("home");
    Secret other = Secret.provideInHome(otherHome);
    Daemon stranger = cluster.daemons.startTaskTracker("-Dmillrace.home=" + otherHome);

    for (Api api : Api.values()) {
      for (Path home : List.of(otherHome, otherHome.resolveSibling("none"))) {
        Run refused = prepare(api, PIPELINED);
        refused.conf.set("millrace.home", home.toString());
        assertThat(refused.start().refusal()).contains("secret", home.toString());
        assertThat(refused.jobs()).isEmpty();
      }
    }
    assertThat(stranger.awaitExit()).isOne();
    stranger.awaitLog(other.file().toString(), 1);
    List<Worker> workers = cluster.daemons.tracker().workers();
    assertThat(workers).hasSameSizeAs(cluster.workers);
    PageRequest request = new PageRequest(0, new AttemptId(run.id(), Run.PRODUCING, 0, 0), 0);
    for (Worker worker : workers) {
      assertThat(Addresses.parse(worker.pageAddress()).getAddress().isLoopbackAddress()).isTrue();
      try (PageClient client = new PageClient(other)) {
        assertThatIOException()
            .isThrownBy(() -> client.open(worker.pageAddress(), request))
            .withStackTraceContaining("secret");
      }
    }
    announceAnOversizedFrame(Addresses.parse(run.conf.get("millrace.jobtracker")));

    consumer.release();
    run.succeeds();
    assertThat(run.runsOf(".*")).isEqualTo(Script.PRODUCERS + Script.CONSUMERS);
  }

  /** A jobtracker that made room for it would run out of heap, or wait for the rest. */
  private static void announceAnOversizedFrame(InetSocketAddress jobTracker) throws Exception {
    try (Socket socket = new Socket(jobTracker.getAddress(), jobTracker.getPort())) {
      ByteBuffer start = ByteBuffer.allocate(11).put("hrpc".getBytes(StandardCharsets.US_ASCII));
      socket.getOutputStream().write(start.put(new byte[] {9, 0, -33}).putInt(1 << 30).array());
      socket.setSoTimeout(Gates.PATIENCE_SECONDS * 1000);
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    }
  }
}
