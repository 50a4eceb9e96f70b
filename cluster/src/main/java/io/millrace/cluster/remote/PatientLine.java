package io.millrace.cluster.remote;

import io.millrace.cluster.rpc.Audience;
import io.millrace.cluster.rpc.RemoteMethods;
import io.millrace.cluster.rpc.RpcClient;
import io.millrace.cluster.rpc.UnreachableException;
import io.millrace.cluster.wire.Addresses;
import io.millrace.cluster.wire.Secret;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A client's way to its jobtracker, which rides out a restart by repeating calls. */
final class PatientLine {
  private static final Logger LOG = LoggerFactory.getLogger(PatientLine.class);

  /** For a jobtracker that was not heard from yet, which most often means a wrong address. */
  private static final Duration FIRST_CONTACT = Duration.ofSeconds(2);

  private static final long RETRY_MILLIS = 200;

  private final String address;
  private final Path home;
  private final Duration reconnect;
  private final AtomicBoolean answering = new AtomicBoolean();
  private volatile boolean known;
  private @Nullable RpcClient client;

  PatientLine(String address, Path home, Duration reconnect) {
    this.address = address;
    this.home = home;
    this.reconnect = reconnect;
  }

  RemoteMethods.Line to(Audience audience) {
    return request -> call(audience, request);
  }

  synchronized Path secretFile() throws IOException {
    return Secret.readInHome(home).file();
  }

  private byte[] call(Audience audience, byte[] request) throws IOException, InterruptedException {
    boolean waits = known;
    Duration patience = waits ? reconnect : FIRST_CONTACT;
    long start = System.nanoTime();
    while (true) {
      try {
        byte[] answer = client().call(audience, request);
        known = true;
        answering.set(true);
        return answer;
      } catch (UnreachableException e) {
        if (System.nanoTime() - start > patience.toNanos()) {
          // Whoever now cleans up after the failure does not wait as long again.
          known = false;
          String waited = ". Gave up after " + patience.toSeconds() + " s (millrace.reconnect)";
          throw waits ? new UnreachableException(e.getMessage() + waited, e) : e;
        }
        if (answering.getAndSet(false)) {
          LOG.warn("{}. Trying again for {} s", e.getMessage(), patience.toSeconds());
        }
        Thread.sleep(RETRY_MILLIS);
      }
    }
  }

  private synchronized RpcClient client() throws IOException {
    if (client == null) {
      client = new RpcClient(Addresses.parse(address), Secret.readInHome(home), Protocols.SILENCE);
    }
    return client;
  }
}
