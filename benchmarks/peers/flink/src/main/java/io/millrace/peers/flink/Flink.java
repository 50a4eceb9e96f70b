package io.millrace.peers.flink;

import io.millrace.peers.queries.TpchQuery;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;

/** Takes the arguments of {@code millrace example}. */
public final class Flink {
  static final int SLOTS = Runtime.getRuntime().availableProcessors();

  private static final String LOOPBACK = "127.0.0.1";

  private Flink() {}

  public static void main(String[] args) throws Exception {
    Path input = Path.of(args[args.length - 2]);
    Path output = Files.createDirectory(Path.of(args[args.length - 1]));
    switch (args[0]) {
      case "wordcount" -> new StreamJobs(settings(), input, output).wordCount();
      case "sort" -> new StreamJobs(settings(), input, output).sort();
      case "pagerank" -> new StreamJobs(settings(), input, output).pageRank();
      case "tpch" -> SqlJob.run(settings(), TpchQuery.numbered(args[1]), input, output);
      default -> throw new IllegalArgumentException("There is no workload " + args[0]);
    }
    Files.createFile(output.resolve("_SUCCESS"));
  }

  private static Configuration settings() {
    Configuration settings =
        Configuration.fromMap(
            Map.of(
                "execution.runtime-mode", "BATCH",
                "parallelism.default", Integer.toString(SLOTS),
                "taskmanager.numberOfTaskSlots", Integer.toString(SLOTS),
                "taskmanager.memory.managed.size", "2g",
                "taskmanager.memory.network.min", "256m",
                "taskmanager.memory.network.max", "256m",
                "taskmanager.network.compression.codec", "NONE",
                "pipeline.object-reuse", "true",
                "jobmanager.scheduler", "Default",
                "security.delegation.tokens.enabled", "false"));
    for (String key :
        List.of(
            "rest.address",
            "rest.bind-address",
            "jobmanager.rpc.address",
            "jobmanager.bind-host",
            "taskmanager.host",
            "taskmanager.bind-host")) {
      settings.setString(key, LOOPBACK);
    }
    return settings;
  }
}
