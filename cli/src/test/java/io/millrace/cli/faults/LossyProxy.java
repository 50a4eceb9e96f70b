package io.millrace.cli.faults;

import io.millrace.cluster.wire.Addresses;
import io.millrace.cluster.wire.Daemons;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;

/** Relays loopback connections, and cuts one in place of the first answer after a condition. */
final class LossyProxy implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final InetSocketAddress target;
  private final Callable<Boolean> isDue;
  private final AtomicBoolean lost = new AtomicBoolean();

  LossyProxy(String target, Callable<Boolean> isDue) throws IOException {
    this.target = Addresses.parse(target);
    this.isDue = isDue;
    Daemons.start("proxy", this::listen);
  }

  String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  boolean hasLostAnAnswer() {
    return lost.get();
  }

  private void listen() {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket server = new Socket(target.getAddress(), target.getPort());
        Daemons.start("requests", () -> relay(client, server, () -> false));
        Daemons.start(
            "answers",
            () ->
                relay(server, client, () -> !lost.get() && isDue.call() && !lost.getAndSet(true)));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private static void relay(Socket from, Socket to, Callable<Boolean> cuts) {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[64 << 10];
      for (int n; (n = from.getInputStream().read(buffer)) >= 0 && !cuts.call(); ) {
        to.getOutputStream().write(buffer, 0, n);
      }
    } catch (Exception eitherSideHasClosed) {
      // The other side learns of it by being closed too.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
