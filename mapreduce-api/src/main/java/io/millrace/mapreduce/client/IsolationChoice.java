package io.millrace.mapreduce.client;

import io.millrace.cluster.Cluster;
import io.millrace.cluster.Driver;
import io.millrace.core.graph.Environment;
import io.millrace.core.graph.Isolation;
import io.millrace.core.graph.JobResource;
import io.millrace.core.graph.Payload;
import io.millrace.core.settings.Settings;
import io.millrace.tasktracker.LocalResources;
import io.millrace.tasktracker.isolation.ProcessNeeds;
import io.millrace.tasktracker.isolation.SharedNeeds;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.mapred.JobConf;
import org.slf4j.LoggerFactory;

/** Picks the cheapest isolation under which a job does what its author saw it do on Hadoop. */
final class IsolationChoice {
  private IsolationChoice() {}

  /**
   * The user's choice, or else ours.
   *
   * @param staged a private local directory that goes when the job ends
   */
  static Isolation of(
      JobConf conf, List<JobResource> resources, List<String> driverClassPath, Path staged)
      throws IOException {
    Optional<Isolation> chosen = Settings.ISOLATION.get(conf);
    boolean embedded = Cluster.isEmbedded(conf);
    // No other process can share the driver's classes.
    if (chosen.isPresent() && (embedded || chosen.get() != Isolation.SHARED)) {
      return chosen.get();
    }
    List<JobResource> jars = new ArrayList<>();
    boolean hasLinks = false;
    for (JobResource resource : resources) {
      if (resource.onClassPath()) {
        jars.add(resource);
      }
      hasLinks |= !resource.onClassPath() || !resource.linkName().endsWith(".jar");
    }
    if (embedded && !Driver.isStartedByJarCommand() && !SharedNeeds.onlyRunsCommands(conf)) {
      return unless(SharedNeeds.reason(conf, hasLinks), Isolation.SHARED);
    }
    Environment code =
        new Environment(
            "", Payload.EMPTY, Payload.EMPTY, Isolation.LOADER, jars, driverClassPath, false, "");
    List<Path> classPath = new LocalResources(code, conf, staged.resolve("inspected")).classPath();
    return unless(ProcessNeeds.reason(conf, classPath, hasLinks), Isolation.LOADER);
  }

  private static Isolation unless(Optional<String> reasonForProcesses, Isolation threads) {
    if (reasonForProcesses.isEmpty()) {
      return threads;
    }
    LoggerFactory.getLogger(IsolationChoice.class)
        .info("Tasks run in processes of their own. {}", reasonForProcesses.get());
    return Isolation.PROCESS;
  }
}
