package io.millrace.cluster.worker;

import com.google.common.util.concurrent.Uninterruptibles;
import io.millrace.cluster.control.Applicant;
import io.millrace.cluster.control.ControlClient;
import io.millrace.cluster.pages.PageClient;
import io.millrace.cluster.pages.PageServer;
import io.millrace.cluster.remote.Gateway;
import io.millrace.cluster.remote.Protocols;
import io.millrace.cluster.rpc.Audience;
import io.millrace.cluster.rpc.RpcClient;
import io.millrace.cluster.rpc.UnreachableException;
import io.millrace.cluster.scratch.ScratchSpace;
import io.millrace.cluster.wire.Addresses;
import io.millrace.cluster.wire.Secret;
import io.millrace.core.settings.DaemonSettings;
import io.millrace.core.settings.Settings;
import io.millrace.core.tracker.Worker;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.net.DNS;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A tasktracker that serves a standalone jobtracker, and joins it again whenever it is cut off. */
public final class TaskTrackerDaemon implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TaskTrackerDaemon.class);
  private static final long RETRY_MILLIS = 250;
  private static final Duration TIME_TO_LEAVE = Duration.ofSeconds(15);

  private final Configuration conf;
  private final String jobTracker;
  private final String host;
  private final int slots;
  private final long memory;
  private final Duration timeToDrain;
  private final Secret secret;
  private final ScratchSpace scratch = new ScratchSpace();
  private final RpcClient control;

  /** Has a connection of its own, so that heartbeats never queue behind a jar. */
  private final RpcClient files;

  private final Gateway gateway;
  private final PageClient pageClient;
  private final HostedJobs jobs;
  private final CompletableFuture<Boolean> closing = new CompletableFuture<>();
  private final CountDownLatch left = new CountDownLatch(1);
  private @Nullable PageServer pageServer;
  private @Nullable String id;

  /** Connects only in {@link #serve}. */
  public TaskTrackerDaemon(Configuration conf) throws IOException {
    this.conf = conf;
    jobTracker = Settings.JOBTRACKER.get(conf);
    host = DaemonSettings.HOST.get(conf).orElseGet(TaskTrackerDaemon::machineName);
    slots = Settings.SLOTS.get(conf);
    memory = Settings.MEMORY.get(conf);
    timeToDrain = DaemonSettings.DRAIN.get(conf);
    secret = Secret.provideInHome(Settings.HOME.get(conf).toAbsolutePath());
    control = new RpcClient(Addresses.parse(jobTracker), secret, Protocols.SILENCE);
    files = new RpcClient(Addresses.parse(jobTracker), secret, Protocols.SILENCE);
    gateway = Protocols.GATEWAY.proxy(request -> files.call(Audience.GATEWAY, request));
    pageClient = new PageClient(secret, host);
    jobs = new HostedJobs(conf, host, scratch.get(conf), gateway, pageClient);
  }

  /**
   * Runs attempts until it is closed. It waits for a jobtracker that cannot be reached.
   *
   * @throws IOException if the jobtracker refuses it, as for its secret or its version
   */
  public void serve() throws IOException, InterruptedException {
    try {
      String lastProblem = "";
      while (!closing.isDone()) {
        try {
          serveUnderOneId();
          lastProblem = "";
        } catch (UnreachableException e) {
          if (!closing.isDone() && !lastProblem.equals(e.getMessage())) {
            LOG.warn("{}. Trying until it answers", e.getMessage());
          }
          lastProblem = String.valueOf(e.getMessage());
          Thread.sleep(RETRY_MILLIS);
        }
      }
    } finally {
      left.countDown();
    }
  }

  private void serveUnderOneId() throws IOException, InterruptedException {
    String mappedRack = gateway.rackOf(host);
    String formerId = id;
    String newId = host + "-" + HexFormat.of().toHexDigits(new SecureRandom().nextLong());
    id = newId;
    String rack = DaemonSettings.RACK.get(conf).orElse(mappedRack);
    Worker worker = new Worker(newId, host, rack, slots, pageAddress(), null);
    CompletableFuture<Throwable> broken = new CompletableFuture<>();
    try (ControlClient client =
        new ControlClient(request -> control.call(Audience.CONTROL, request))) {
      jobs.reportTo(newId, client::report);
      client.join(
          new Applicant(worker, memory / slots, formerId),
          jobs::obey,
          cause -> {
            jobs.stopAttempts();
            broken.complete(cause);
          });
      LOG.info("Joined the jobtracker at {} as {}", jobTracker, newId);
      CompletableFuture.anyOf(broken, closing).join();
      if (!broken.isDone()) {
        drain(newId, broken);
      }
    }
    if (!closing.isDone()) {
      Throwable cause = broken.join();
      String why = cause instanceof IOException ? cause.getMessage() : cause.toString();
      LOG.warn(
          "Giving up all work as {}: {}", newId, why, cause instanceof IOException ? null : cause);
    }
    jobs.stopAttempts();
    jobs.closeAll();
    if (!broken.isDone()) {
      gateway.leave(newId);
    }
  }

  /** Goes on working until the jobtracker lets it go, which breaks the connection. */
  private void drain(String workerId, CompletableFuture<Throwable> broken)
      throws InterruptedException {
    try {
      gateway.drain(workerId);
      LOG.info("Exiting once the jobtracker can do without this tasktracker");
      broken.get(timeToDrain.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      LOG.warn("Giving up the work that is left (millrace.drain)");
    } catch (IOException | ExecutionException e) {
      LOG.info("Exiting at once. {}", e.getMessage());
    }
  }

  /** Listens, unless told otherwise, only where the way to the jobtracker starts. */
  private synchronized String pageAddress() throws IOException {
    InetAddress outward;
    try (DatagramSocket route = new DatagramSocket()) {
      // This sends nothing, and only makes the system choose an interface.
      InetSocketAddress target = Addresses.parse(jobTracker);
      route.connect(target);
      outward =
          target.getAddress().isLoopbackAddress() ? target.getAddress() : route.getLocalAddress();
    }
    if (pageServer == null) {
      Optional<String> chosen = DaemonSettings.BIND.get(conf);
      try {
        InetAddress local = chosen.isPresent() ? InetAddress.getByName(chosen.get()) : outward;
        pageServer = new PageServer(secret, local, host, jobs::serve);
      } catch (IOException e) {
        throw new IOException("Cannot serve pages (millrace.bind): " + e.getMessage(), e);
      }
    }
    return pageServer.addressSeenFrom(outward);
  }

  /** What a DataNode on this machine calls itself. */
  private static String machineName() {
    try {
      return DNS.getDefaultHost(null, null, false);
    } catch (UnknownHostException e) {
      return "localhost";
    }
  }

  /** Drains, stops the attempts that are left, and removes its files. */
  @Override
  public void close() {
    closing.complete(true);
    if (!Uninterruptibles.awaitUninterruptibly(
        left, timeToDrain.plus(TIME_TO_LEAVE).toSeconds(), TimeUnit.SECONDS)) {
      LOG.warn("Exiting without having told the jobtracker");
    }
    synchronized (this) {
      if (pageServer != null) {
        pageServer.close();
      }
    }
    jobs.close();
    pageClient.close();
    control.close();
    files.close();
    scratch.delete();
  }
}
