package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.io.IOUtils;
import org.junit.rules.ExternalResource;

/** Processes that hold a socket open until they are killed, or the test is over. */
final class Hostages extends ExternalResource {
  private static final int PATIENCE_MILLIS = 60_000;

  private final List<Socket> held = new ArrayList<>();
  private ServerSocket server;

  @Override
  protected void before() throws IOException {
    server = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
    server.setSoTimeout(PATIENCE_MILLIS);
  }

  @Override
  protected void after() {
    held.forEach(IOUtils::closeSocket);
    IOUtils.closeStream(server);
  }

  /** Leaves a hostage that has no parent and ignores polite signals, and waits for it. */
  String script() {
    return """
        #!/usr/bin/env bash
        trap '' HUP INT TERM
        (read -r < /dev/tcp/%s/%d &) | cat
        """
        .formatted(server.getInetAddress().getHostAddress(), server.getLocalPort());
  }

  void awaitOne(Terminal.Running job) throws IOException {
    var unused = job.process().onExit().thenRun(() -> IOUtils.closeStream(server));
    Socket socket = server.accept();
    socket.setSoTimeout(PATIENCE_MILLIS);
    held.add(socket);
  }

  void assertAllDie() throws IOException {
    for (Socket socket : held) {
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    }
  }

  /** An orphan that nobody reaps stays listed, but no longer has a command. */
  static void assertDies(ProcessHandle process) {
    long deadline = System.nanoTime() + Duration.ofMillis(PATIENCE_MILLIS).toNanos();
    while (process.isAlive() && process.info().command().isPresent()) {
      assertThat(System.nanoTime()).as("%s dies in time", process.info()).isLessThan(deadline);
      Thread.onSpinWait();
    }
  }
}
