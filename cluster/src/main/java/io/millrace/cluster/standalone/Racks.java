package io.millrace.cluster.standalone;

import io.millrace.core.graph.Stage;
import io.millrace.core.graph.TaskInput;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.net.DNSToSwitchMapping;
import org.apache.hadoop.net.NetworkTopology;
import org.apache.hadoop.net.ScriptBasedMapping;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** The rack of each host: what its tasktracker says, or else Hadoop's topology mapping. */
final class Racks {
  private final @Nullable DNSToSwitchMapping mapping;
  private final Map<String, String> ofWorkers = new ConcurrentHashMap<>();

  Racks(Configuration conf) {
    Class<? extends DNSToSwitchMapping> type =
        conf.getClass(
            CommonConfigurationKeys.NET_TOPOLOGY_NODE_SWITCH_MAPPING_IMPL_KEY,
            ScriptBasedMapping.class,
            DNSToSwitchMapping.class);
    // Without a script there is one rack, but Hadoop would still look every host name up.
    boolean flat =
        type == ScriptBasedMapping.class
            && conf.get(CommonConfigurationKeys.NET_TOPOLOGY_SCRIPT_FILE_NAME_KEY) == null;
    mapping = flat ? null : ReflectionUtils.newInstance(type, conf);
  }

  void note(String host, String rack) {
    ofWorkers.put(host, rack);
  }

  /** By the mapping alone, which may run a script. */
  synchronized String mapped(String host) {
    List<String> racks = mapping == null ? null : mapping.resolve(List.of(host));
    return racks == null || racks.isEmpty() || racks.get(0) == null
        ? NetworkTopology.DEFAULT_RACK
        : racks.get(0);
  }

  /** The same stages, with the racks of their tasks' hosts. */
  List<Stage> addTo(List<Stage> stages) {
    Map<String, String> known = new HashMap<>(ofWorkers);
    List<Stage> placed = new ArrayList<>();
    for (Stage stage : stages) {
      List<TaskInput> tasks = new ArrayList<>();
      for (TaskInput task : stage.tasks()) {
        Set<String> racks = new LinkedHashSet<>(task.racks());
        task.hosts().forEach(host -> racks.add(known.computeIfAbsent(host, this::mapped)));
        tasks.add(new TaskInput(task.payload(), task.hosts(), List.copyOf(racks)));
      }
      placed.add(new Stage(stage.name(), stage.program(), tasks, stage.failurePolicy()));
    }
    return placed;
  }
}
