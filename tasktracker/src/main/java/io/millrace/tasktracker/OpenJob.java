package io.millrace.tasktracker;

import io.millrace.core.graph.Isolation;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Output;
import io.millrace.core.graph.Payload;
import io.millrace.core.graph.Program;
import io.millrace.core.graph.Storage;
import io.millrace.core.graph.WiredStage;
import io.millrace.hdfsio.pages.ExchangeDirectory;
import io.millrace.tasktracker.exchange.JobExchange;
import io.millrace.tasktracker.exchange.RemotePages;
import io.millrace.tasktracker.memory.MemoryBudget;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** What a job's attempts share on one tasktracker. The first attempt to need a part prepares it. */
final class OpenJob {
  private final JobSpec spec;
  private final Path directory;
  private final ClassLoader driverLoader;
  private final JobExchange exchange;
  private final @Nullable OwnProcess ownProcess;
  private final Map<Integer, WiredStage> stages = new ConcurrentHashMap<>();
  private volatile List<Program> heldPrograms = List.of();
  private @Nullable Configuration configuration;
  private @Nullable LocalResources resources;
  private @Nullable URLClassLoader sharedLoader;
  private @Nullable ExchangeDirectory exchangeDirectory;
  private volatile @Nullable KeptLifecycle keptLifecycle;

  OpenJob(
      JobSpec spec,
      Path directory,
      MemoryBudget budget,
      ClassLoader driverLoader,
      RemotePages remotePages,
      @Nullable OwnProcess ownProcess) {
    this.ownProcess = ownProcess;
    this.spec = spec;
    this.directory = directory;
    this.driverLoader = driverLoader;
    exchange = new JobExchange(budget, directory, this::exchangeDirectory, remotePages);
    if (!spec.growing()) {
      for (WiredStage stage : spec.graph().asExtension().wire(0, 0, Map.of())) {
        add(stage);
      }
    }
  }

  void add(WiredStage stage) {
    stages.put(stage.index(), stage);
    exchange.add(stage);
  }

  void forget(int stage) {
    exchange.forget(stage(stage));
    stages.remove(stage);
  }

  WiredStage stage(int index) {
    return Objects.requireNonNull(stages.get(index));
  }

  void setHeldPrograms(List<Program> programs) {
    heldPrograms = programs;
  }

  List<Program> heldPrograms() {
    return heldPrograms;
  }

  JobSpec spec() {
    return spec;
  }

  Path directory() {
    return directory;
  }

  JobExchange exchange() {
    return exchange;
  }

  ClassLoader driverLoader() {
    return driverLoader;
  }

  void keep(KeptLifecycle lifecycle) {
    keptLifecycle = lifecycle;
  }

  @Nullable KeptLifecycle keptLifecycle() {
    return keptLifecycle;
  }

  @Nullable OwnProcess ownProcess() {
    return ownProcess;
  }

  boolean usesSlotLoaders() {
    return ownProcess != null
        ? !ownProcess.flatClassPath()
        : spec.environment().isolation() == Isolation.LOADER;
  }

  /** The loader of attempts that get none of their own: the driver's, then the job's jars. */
  synchronized ClassLoader sharedLoader() throws IOException {
    List<Path> classPath =
        ownProcess != null && ownProcess.flatClassPath() ? List.of() : resources().classPath();
    if (sharedLoader == null && !classPath.isEmpty()) {
      URL[] urls = new URL[classPath.size()];
      for (int i = 0; i < urls.length; i++) {
        urls[i] = classPath.get(i).toUri().toURL();
      }
      sharedLoader = new URLClassLoader(urls, driverLoader);
    }
    return sharedLoader != null ? sharedLoader : driverLoader;
  }

  synchronized Configuration configuration() {
    if (configuration == null) {
      Configuration parsed = new Configuration();
      parsed.setClassLoader(driverLoader);
      parsed.addResource(spec.environment().configuration().open(), "job.xml");
      // Parses now, once, rather than in each attempt's copy.
      var unused = parsed.size();
      configuration = parsed;
    }
    return configuration;
  }

  /** Lets the job's configuration find a file system or a codec that the job has brought along. */
  synchronized void exposeClasses() throws IOException {
    configuration().setClassLoader(sharedLoader());
  }

  Credentials newCredentials() throws IOException {
    Credentials credentials = new Credentials();
    Payload serialized = spec.environment().credentials();
    if (serialized.size() > 0) {
      credentials.readFields(serialized.open());
    }
    return credentials;
  }

  /** Hadoop caches file systems by this identity, so each new one gets instances of its own. */
  UserGroupInformation newUser() throws IOException {
    UserGroupInformation user = UserGroupInformation.createRemoteUser(spec.environment().user());
    user.addCredentials(newCredentials());
    return user;
  }

  synchronized LocalResources resources() throws IOException {
    if (resources == null && ownProcess != null) {
      resources = LocalResources.fetchedEarlier(spec.environment(), ownProcess.resources());
    } else if (resources == null) {
      Path folder = directory.resolve("resources");
      FileUtil.fullyDelete(folder.toFile());
      resources = new LocalResources(spec.environment(), configuration(), folder);
    }
    return resources;
  }

  /** Removes the pages that all tasktrackers wrote to the Hadoop file system for this job. */
  void deleteMaterializedPages() throws IOException {
    if (mayHaveExchangeDirectory()) {
      exchangeDirectory().delete();
    }
  }

  /**
   * Spares most jobs the opening of a file system. A growing job's client keeps files there too.
   */
  private boolean mayHaveExchangeDirectory() {
    if (spec.growing()) {
      URI uri = new org.apache.hadoop.fs.Path(spec.environment().exchangeDirectory()).toUri();
      return !"file".equals(uri.getScheme()) || new File(uri.getPath()).exists();
    }
    for (Output output : spec.graph().outputs()) {
      if (output.storage() == Storage.MATERIALIZED) {
        return true;
      }
    }
    return false;
  }

  void close() {
    KeptLifecycle kept = keptLifecycle;
    if (kept != null) {
      kept.close();
    }
    exchange.close();
    synchronized (this) {
      IOUtils.closeStreams(exchangeDirectory, sharedLoader);
    }
    FileUtil.fullyDelete(directory.toFile());
  }

  private synchronized ExchangeDirectory exchangeDirectory() throws IOException {
    if (exchangeDirectory == null) {
      exchangeDirectory =
          new ExchangeDirectory(spec.environment().exchangeDirectory(), configuration());
    }
    return exchangeDirectory;
  }
}
