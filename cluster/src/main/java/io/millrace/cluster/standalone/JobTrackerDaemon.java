package io.millrace.cluster.standalone;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import io.millrace.cluster.Cluster;
import io.millrace.cluster.Driver;
import io.millrace.cluster.content.ContentStore;
import io.millrace.cluster.control.ControlServer;
import io.millrace.cluster.remote.Gateway;
import io.millrace.cluster.remote.Protocols;
import io.millrace.cluster.rpc.Audience;
import io.millrace.cluster.rpc.RpcServer;
import io.millrace.cluster.wire.Daemons;
import io.millrace.cluster.wire.Secret;
import io.millrace.core.local.OwnerLock;
import io.millrace.core.local.PrivateDirectory;
import io.millrace.core.settings.DaemonSettings;
import io.millrace.core.settings.Settings;
import io.millrace.jobtracker.JobTrackerService;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A jobtracker that listens on a port, and keeps its files in {@code millrace.home}. */
public final class JobTrackerDaemon implements AutoCloseable {
  /** Where it listens unless told otherwise. */
  public static final String DEFAULT_ADDRESS = "localhost:7411";

  private static final Logger LOG = LoggerFactory.getLogger(JobTrackerDaemon.class);
  private static final String ADDRESS_FILE = "address";

  /** The time that a client has between shipping its files and submitting their job. */
  private static final Duration SHIPPING_GRACE = Duration.ofMinutes(30);

  /** In the order of closing, which is the reverse of opening. */
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();

  private String address = "";

  private JobTrackerDaemon() {}

  /** Returns once it listens. */
  public static JobTrackerDaemon start(Configuration conf)
      throws IOException, InterruptedException {
    JobTrackerDaemon daemon = new JobTrackerDaemon();
    try {
      daemon.open(conf);
      return daemon;
    } catch (IOException | InterruptedException | RuntimeException e) {
      daemon.close();
      throw e;
    }
  }

  /**
   * Where the jobtracker of this home listens, or did when it was killed; null if there is none.
   */
  public static @Nullable String addressIn(Path home) throws IOException {
    try {
      return Files.readString(directoryIn(home).resolve(ADDRESS_FILE)).strip();
    } catch (NoSuchFileException e) {
      return null;
    }
  }

  /** As {@code HOST:PORT}, with the port that was found if 0 was asked for. */
  public String address() {
    return address;
  }

  private static Path directoryIn(Path home) {
    return home.resolve("jobtracker");
  }

  private void open(Configuration conf) throws IOException, InterruptedException {
    Path home = Settings.HOME.get(conf).toAbsolutePath();
    Secret secret = Secret.provideInHome(home);
    Path directory = PrivateDirectory.provide(directoryIn(home));
    OwnerLock lock = OwnerLock.tryTake(directory);
    if (lock == null) {
      throw new IOException("Another jobtracker is using " + home + " as its millrace.home");
    }
    parts.push(lock);
    Files.deleteIfExists(directory.resolve(ADDRESS_FILE));

    ExecutorService calls = Executors.newCachedThreadPool(work -> Daemons.create("call", work));
    parts.push(calls::shutdownNow);
    JobTrackerService scheduler = JobTrackerService.open(directory.resolve("journal"));
    parts.push(scheduler);
    if (!DaemonSettings.LOCALITY.get(conf)) {
      scheduler.ignoreLocality();
    }
    Duration timeout = DaemonSettings.TIMEOUT.get(conf);
    Racks racks = new Racks(conf);
    Roster roster = new Roster(scheduler, racks, timeout, calls);
    ContentStore content =
        new ContentStore(
            directory.resolve("content"), DaemonSettings.CACHE.get(conf), SHIPPING_GRACE);
    JobHistory history = new JobHistory(directory.resolve("history"));
    ClientLeases leases = new ClientLeases(scheduler, timeout);
    Submissions submissions = new Submissions(scheduler, history, content, leases, racks, calls);
    submissions.adoptLiveJobs();
    Gateway gateway =
        new Reception(facts(conf, timeout), roster, racks, submissions, history, content, leases);

    listen(
        conf,
        secret,
        Map.of(
            Audience.CONTROL, roster.control,
            Audience.JOBS, Protocols.JOBS.service(scheduler, calls),
            Audience.GATEWAY, Protocols.GATEWAY.service(gateway, calls)));
    startClock(roster.control, leases);
    publishAddress(directory);
    LOG.info("The jobtracker listens at {}, with its secret in {}", address, secret.file());
  }

  private static Gateway.Facts facts(Configuration conf, Duration timeout) {
    List<String> entries = new ArrayList<>(Driver.jvmClassPath());
    entries.removeAll(Driver.classPath(conf));
    entries.removeIf(entry -> !entry.endsWith(".jar"));
    return new Gateway.Facts(
        timeout, entries.stream().map(jar -> new File(jar).getName()).toList());
  }

  private void listen(Configuration conf, Secret secret, Map<Audience, RpcServer.Service> services)
      throws IOException {
    String wanted = Cluster.isEmbedded(conf) ? DEFAULT_ADDRESS : Settings.JOBTRACKER.get(conf);
    HostAndPort named = HostAndPort.fromString(wanted);
    String host = DaemonSettings.BIND.get(conf).orElse(named.getHost());
    RpcServer server;
    try {
      var local = new InetSocketAddress(InetAddress.getByName(host), named.getPort());
      server = new RpcServer(local, secret, services);
    } catch (IOException e) {
      String why = Throwables.getRootCause(e).getMessage();
      throw new IOException("Cannot listen at " + wanted + " (millrace.jobtracker): " + why, e);
    }
    parts.push(server);
    address = HostAndPort.fromParts(named.getHost(), server.address().getPort()).toString();
  }

  private void startClock(ControlServer control, ClientLeases leases) {
    ScheduledExecutorService clock =
        Executors.newSingleThreadScheduledExecutor(work -> Daemons.create("leases", work));
    parts.push(clock::shutdownNow);
    long millis = control.tickMillis();
    Runnable tick =
        () -> {
          try {
            control.tick();
            leases.pass(Duration.ofMillis(millis));
          } catch (IOException | RuntimeException | Error e) {
            // An exception would end the schedule, and with it every timeout.
            LOG.warn("Cannot check the leases", e);
          }
        };
    var unused = clock.scheduleWithFixedDelay(tick, millis, millis, TimeUnit.MILLISECONDS);
  }

  private void publishAddress(Path directory) throws IOException {
    Path draft = Files.writeString(directory.resolve(ADDRESS_FILE + ".new"), address + "\n");
    Path file = Files.move(draft, directory.resolve(ADDRESS_FILE));
    parts.push(() -> Files.deleteIfExists(file));
  }

  /** The port closes before the scheduler does, so that clients wait for a successor. */
  @Override
  public synchronized void close() {
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception e) {
        LOG.warn("Cannot close a part of the jobtracker", e);
      }
    }
  }
}
