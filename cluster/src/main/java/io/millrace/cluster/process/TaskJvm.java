package io.millrace.cluster.process;

import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.v2.util.MRApps;

/**
 * What a job asks of the JVM for its maps, or for its reduces.
 *
 * @param options as the shell will read them, which is how YARN passes them
 * @param variables to set in the environment; {@link #DIRECTORY} stands for the working directory
 * @param heap the bytes that YARN would give the task
 */
record TaskJvm(String options, Map<String, String> variables, long heap) {
  static final String DIRECTORY = "<millrace working directory>";
  static final String TASK_ID = "@taskid@";

  @SuppressWarnings("deprecation") // Hadoop still reads the keys that serve both kinds of task.
  static TaskJvm of(Configuration conf, boolean map) {
    String side = map ? "map" : "reduce";
    String options =
        conf.get(
                "mapreduce.admin." + side + ".child.java.opts",
                MRJobConfig.DEFAULT_MAPRED_ADMIN_JAVA_OPTS)
            + " "
            + conf.get(
                "mapreduce." + side + ".java.opts", conf.get(JobConf.MAPRED_TASK_JAVA_OPTS, ""));
    Map<String, String> variables = variables(conf, MRJobConfig.MAPRED_ADMIN_USER_ENV, "");
    variables.putAll(
        variables(conf, "mapreduce." + side + ".env", conf.get(JobConf.MAPRED_TASK_ENV, "")));
    long megabytes = JobConf.parseMaximumHeapSizeMB(options);
    if (megabytes <= 0) {
      int container = Math.max(conf.getInt("mapreduce." + side + ".memory.mb", 0), 1024);
      megabytes = (long) (container * MRJobConfig.DEFAULT_HEAP_MEMORY_MB_RATIO);
    }
    return new TaskJvm(options, variables, megabytes << 20);
  }

  private static Map<String, String> variables(Configuration conf, String key, String fallback) {
    Map<String, String> variables = new HashMap<>();
    // Asked first, since most jobs need not load YARN's classes.
    if (!conf.get(key, fallback).isBlank() || !conf.getPropsWithPrefix(key + ".").isEmpty()) {
      variables.put("PWD", DIRECTORY);
      MRApps.setEnvFromInputProperty(variables, key, fallback, conf);
    }
    return variables;
  }

  boolean setsHeap() {
    return JobConf.parseMaximumHeapSizeMB(options) > 0;
  }

  TaskJvm forAttempt(String hadoopId) {
    return new TaskJvm(options.replace(TASK_ID, hadoopId), variables, heap);
  }

  /** Whether a process that was started for {@code wanted} would be the same as one for this. */
  boolean serves(TaskJvm wanted) {
    return options.equals(wanted.options)
        && variables.equals(wanted.variables)
        && heap >= wanted.heap;
  }
}
