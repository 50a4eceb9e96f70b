package io.millrace.cluster.remote;

import io.millrace.cluster.Cluster;
import io.millrace.cluster.Driver;
import io.millrace.cluster.content.Shipment;
import io.millrace.cluster.rpc.Audience;
import io.millrace.cluster.scratch.ScratchSpace;
import io.millrace.core.graph.Environment;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.settings.DaemonSettings;
import io.millrace.core.settings.Settings;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.JobTracker;
import io.millrace.tasktracker.isolation.LinkedJars;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.ShutdownHookManager;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A standalone cluster, for a client that shares nothing with it but the secret. */
public final class RemoteCluster implements Cluster {
  private static final Logger LOG = LoggerFactory.getLogger(RemoteCluster.class);

  /** What a planner may count on while no tasktracker has joined. */
  private static final long ASSUMED_SLOT_MEMORY = 64 << 20;

  private static final int SHUTDOWN_PRIORITY = FileSystem.SHUTDOWN_HOOK_PRIORITY + 10;
  private static final long SHUTDOWN_SECONDS = 3;

  private static final Map<List<Object>, RemoteCluster> CLUSTERS = new HashMap<>();
  private static final ScratchSpace SCRATCH = new ScratchSpace();

  private final PatientLine line;
  private final Gateway gateway;
  private final RemoteJobTracker jobTracker;

  private RemoteCluster(PatientLine line) {
    this.line = line;
    gateway = Protocols.GATEWAY.proxy(line.to(Audience.GATEWAY));
    jobTracker = new RemoteJobTracker(Protocols.JOBS.proxy(line.to(Audience.JOBS)), gateway);
  }

  /** The cluster at {@code millrace.jobtracker}, with the secret of {@code millrace.home}. */
  public static synchronized RemoteCluster at(Configuration conf) {
    if (CLUSTERS.isEmpty() && !ShutdownHookManager.get().isShutdownInProgress()) {
      ShutdownHookManager.get()
          .addShutdownHook(
              RemoteCluster::exit, SHUTDOWN_PRIORITY, SHUTDOWN_SECONDS, TimeUnit.SECONDS);
    }
    String address = Settings.JOBTRACKER.get(conf);
    Path home = Settings.HOME.get(conf).toAbsolutePath();
    Duration reconnect = DaemonSettings.RECONNECT.get(conf);
    return CLUSTERS.computeIfAbsent(
        List.of(address, home, reconnect),
        key -> new RemoteCluster(new PatientLine(address, home, reconnect)));
  }

  /** The same under a type whose caller need not load this class to be verified. */
  public static Cluster of(Configuration conf) {
    return at(conf);
  }

  public Gateway gateway() {
    return gateway;
  }

  @Override
  public JobTracker jobTracker() {
    return jobTracker;
  }

  @Override
  public String newJobId() throws IOException {
    return ask(gateway::newJobId);
  }

  @Override
  public JobStatus submit(JobSpec job, Configuration conf)
      throws IOException, InterruptedException {
    Environment local = job.environment();
    Set<String> classPath = new LinkedHashSet<>(LinkedJars.follow(local.driverClassPath()));
    classPath.addAll(driverClassPath(conf));
    Environment shipped;
    try (Shipment shipment = new Shipment(scratch(conf), line.secretFile())) {
      shipped =
          local
              .withResources(shipment.addResources(local.resources()))
              .withDriverClassPath(shipment.addClassPath(List.copyOf(classPath)));
      shipment.sendTo(gateway);
    }
    if (gateway.capacity().slots() == 0) {
      LOG.warn("The cluster has no tasktracker, so {} waits for one", job.id());
    }
    return jobTracker.submit(job.with(job.graph(), shipped));
  }

  @Override
  public void claim(String job, List<String> directories, Configuration conf)
      throws IOException, InterruptedException {
    jobTracker.claim(job, directories);
  }

  @Override
  public Path scratch(Configuration conf) throws IOException {
    return SCRATCH.get(conf);
  }

  /** For a plain {@code main} this includes all of the JVM's class path that the daemons lack. */
  @Override
  public List<String> driverClassPath(Configuration conf) throws IOException {
    List<String> entries = new ArrayList<>();
    if (!Driver.isStartedByJarCommand()) {
      Set<String> engine = Set.copyOf(ask(gateway::facts).engineJars());
      Predicate<String> isEngine = entry -> engine.contains(new File(entry).getName());
      List<String> own = new ArrayList<>(Driver.jvmClassPath());
      own.removeIf(isEngine);
      entries.addAll(LinkedJars.follow(own));
      entries.removeIf(isEngine);
    }
    entries.addAll(LinkedJars.follow(Driver.classPath(conf)));
    return List.copyOf(new LinkedHashSet<>(entries));
  }

  @Override
  public int slots(Configuration conf) throws IOException {
    return Math.max(1, ask(gateway::capacity).slots());
  }

  @Override
  public long slotMemory(Configuration conf) throws IOException {
    Gateway.Capacity capacity = ask(gateway::capacity);
    return capacity.slots() > 0 ? capacity.slotMemory() : ASSUMED_SLOT_MEMORY;
  }

  private interface Question<T> {
    T ask() throws IOException, InterruptedException;
  }

  private static <T> T ask(Question<T> question) throws IOException {
    try {
      return question.ask();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted during a call to the jobtracker");
    }
  }

  private static synchronized List<RemoteCluster> all() {
    return List.copyOf(CLUSTERS.values());
  }

  private static void exit() {
    SCRATCH.delete();
    for (RemoteCluster cluster : all()) {
      try {
        cluster.jobTracker.killGrowingJobs();
      } catch (IOException | InterruptedException e) {
        LOG.debug("Growing jobs are left to be killed when their lease ends", e);
      }
    }
  }
}
