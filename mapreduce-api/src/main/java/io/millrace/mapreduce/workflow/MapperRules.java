package io.millrace.mapreduce.workflow;

import static java.util.Objects.requireNonNull;

import io.millrace.tasktracker.isolation.MapperCode;
import io.millrace.tasktracker.isolation.TaskCode;
import java.util.Set;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapRunner;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a mapper could tell that it is fused. It then has no split, and one task for each
 * of the earlier job's, where Hadoop would cut and number the part files by their sizes.
 */
final class MapperRules {
  /** Hadoop's mappers that treat each record on its own and never look at its key. */
  private static final Set<String> KEYLESS =
      Set.of(
          "org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper",
          "org.apache.hadoop.mapreduce.lib.map.RegexMapper",
          "org.apache.hadoop.mapred.lib.TokenCountMapper",
          "org.apache.hadoop.mapred.lib.RegexMapper");

  /** The other classes known to add nothing but a treatment of each record on its own. */
  private static final Set<String> PLAIN =
      Set.of(
          "java.lang.Object",
          "org.apache.hadoop.conf.Configured",
          "org.apache.hadoop.mapreduce.Mapper",
          "org.apache.hadoop.mapreduce.lib.map.InverseMapper",
          "org.apache.hadoop.mapred.MapReduceBase",
          "org.apache.hadoop.mapred.lib.IdentityMapper",
          "org.apache.hadoop.mapred.lib.InverseMapper");

  private static final String LOOKS_AT_SPLIT =
      "getInputSplit( getProgress( map.input. mapreduce.map.input.";
  private static final String LOOKS_AT_TASK =
      """
      getTaskAttemptID( getNumMapTasks( mapreduce.task.partition mapreduce.task.id mapreduce.task.attempt.id
      mapreduce.job.maps mapred.task.partition mapred.task.id mapred.tip.id mapred.map.tasks
      """;
  private static final String BY_DIVISION =
      ", so its result may depend on how its input is divided into tasks";

  private MapperRules() {}

  /** How the mapper could tell, or null if it cannot. */
  static @Nullable String obstacle(Dependency link) {
    JobConf conf = link.consumer.conf;
    TaskCode code = requireNonNull(link.consumer.mapCode);
    String name = link.fusedInput().mapper();
    MapperCode mapper = code.mapper(name);
    if (!KEYLESS.contains(mapper.base()) && !PLAIN.contains(mapper.base())) {
      return "what " + mapper.base() + " does with its input is not known";
    }
    boolean ignoresKey =
        (KEYLESS.contains(name) || mapper.ignoresKey()) && code.findUse("getCurrentKey(") == null;
    if (Formats.givesOffsets(link.fusedInput()) && !ignoresKey) {
      return name + " may use its keys, which are byte offsets in files";
    }
    String use = code.findUse(LOOKS_AT_SPLIT);
    if (use != null) {
      return use + ", and so looks at its split";
    }
    use = code.findUse(FusionRules.WRITES_FILES);
    if (use != null) {
      return use + ", and so may write side files for each map task";
    }
    String division = workByTask(conf, code, mapper, name);
    return division == null ? null : division + BY_DIVISION;
  }

  private static @Nullable String workByTask(
      JobConf conf, TaskCode code, MapperCode mapper, String name) {
    if (mapper.overridesRun() || code.findUse("nextKeyValue(") != null) {
      return name + " reads its records itself";
    }
    if (!conf.getUseNewMapper()) {
      String runner = conf.getTrimmed("mapred.map.runner.class", MapRunner.class.getName());
      if (!runner.equals(MapRunner.class.getName())) {
        return runner + " reads the records itself";
      }
      if (conf.get("mapred.combiner.class") != null && conf.getNumReduceTasks() > 0) {
        return "the job has a combiner and the old API, which cuts up even small files";
      }
    }
    String use = mapper.findResultOfTask();
    if (use != null) {
      return use + " when a task starts or ends";
    }
    String field = mapper.findCarriedState();
    if (field != null) {
      return name + " carries " + field + " from one record to the next";
    }
    return code.findUse(LOOKS_AT_TASK);
  }
}
