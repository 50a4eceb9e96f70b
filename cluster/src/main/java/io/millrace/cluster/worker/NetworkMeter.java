package io.millrace.cluster.worker;

import io.millrace.cluster.pages.PageClient;
import io.millrace.core.graph.Stage;
import io.millrace.core.task.TaskContext;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Counter;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;

/** Counts the bytes that an attempt has read from other processes and other hosts. */
public final class NetworkMeter {
  public static final String GROUP = "io.millrace.Network";

  private final String host;
  private final PageClient pages;

  NetworkMeter(String host, PageClient pages) {
    this.host = host;
    this.pages = pages;
  }

  List<Counter> countersOfThisThread(TaskContext attempt) {
    PageClient.Traffic traffic = pages.trafficOfThisThread();
    long crossed = traffic.fromOtherHosts() + remoteFileBytes(ranAwayFromItsInput(attempt));
    return List.of(
        counter("FETCHED_PAGE_BYTES", "Page bytes from other tasktrackers", traffic.fromAll()),
        counter("NETWORK_BYTES", "Bytes read from other hosts", crossed));
  }

  private boolean ranAwayFromItsInput(TaskContext attempt) {
    AttemptId id = attempt.attempt();
    List<Stage> stages = attempt.job().graph().stages();
    if (id.isLifecycle() || id.stage() >= stages.size()) {
      return false;
    }
    List<String> hosts = stages.get(id.stage()).tasks().get(id.task()).hosts();
    return !hosts.isEmpty() && !hosts.contains(host);
  }

  /** HDFS knows how far each of its bytes came. Other file systems tell only their hosts. */
  @SuppressWarnings("deprecation") // The newer statistics do not tell threads apart.
  private static long remoteFileBytes(boolean all) {
    long bytes = 0;
    for (FileSystem.Statistics statistics : FileSystem.getAllStatistics()) {
      if (!"file".equals(statistics.getScheme())) {
        FileSystem.Statistics.StatisticsData own = statistics.getThreadStatistics();
        bytes += own.getBytesRead() - (all ? 0 : own.getBytesReadLocalHost());
      }
    }
    return bytes;
  }

  private static Counter counter(String name, String label, long value) {
    return new Counter(GROUP, "Network", name, label, value);
  }
}
