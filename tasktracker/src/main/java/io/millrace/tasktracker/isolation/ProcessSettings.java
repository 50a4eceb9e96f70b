package io.millrace.tasktracker.isolation;

import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/** What in a job's configuration alone calls for processes. */
final class ProcessSettings {
  private static final String PIPES = "Pipes runs its program in the task's working directory.";
  private static final String JDBC =
      "JDBC drivers are loaded by Hadoop and registered for the whole JVM.";

  private static final Set<String> JVM_OPTIONS =
      Set.of(
          "mapred.child.java.opts",
          "mapreduce.map.java.opts",
          "mapreduce.reduce.java.opts",
          "mapreduce.admin.map.child.java.opts",
          "mapreduce.admin.reduce.child.java.opts");

  /** Sizes, the collector and its log, and the properties that Hadoop gives every task. */
  private static final NameList HARMLESS_OPTIONS =
      new NameList(
          """
          -Xmx -Xms -Xmn -server -verbose:gc -Xloggc: -Xlog:gc -XX:+AlwaysPreTouch -XX:+UseCompressedOops
          -XX:+UseNUMA -XX:+UseStringDeduplication -XX:+UseTransparentHugePages -XX:+ExitOnOutOfMemoryError
          -XX:+UnlockExperimentalVMOptions -XX:+UnlockDiagnosticVMOptions
          -Djava.net.preferIPv4Stack=true -Dhadoop.metrics.log.level=
          """);

  private static final Set<String> MEMORY_WORDS =
      Set.of(
          "GC",
          "G1",
          "CMS",
          "Heap",
          "RAM",
          "NewSize",
          "NewRatio",
          "Survivor",
          "Tenuring",
          "PermSize",
          "Metaspace",
          "DirectMemory",
          "CodeCache");

  private static final Set<String> ENVIRONMENTS =
      Set.of(
          "mapred.child.env",
          "mapreduce.map.env",
          "mapreduce.reduce.env",
          "mapreduce.admin.user.env");

  /** Sites set these so that YARN finds Hadoop, not for the job. */
  private static final NameList HARMLESS_VARIABLES =
      new NameList(
          """
          HADOOP_MAPRED_HOME= HADOOP_COMMON_HOME= HADOOP_HDFS_HOME= HADOOP_YARN_HOME= HADOOP_HOME=
          HADOOP_CONF_DIR= JAVA_HOME=
          """);

  private static final NameList PIPES_CLASSES = new NameList("org/apache/hadoop/mapred/pipes/");

  /** Hadoop's classes that keep a task's state in static fields. */
  static final NameList HADOOP_STATICS =
      new NameList(
          """
          org/apache/hadoop/mapred/lib/aggregate/ org/apache/hadoop/mapreduce/lib/aggregate/
          org/apache/hadoop/mapred/SequenceFileInputFilter$MD5Filter
          org/apache/hadoop/mapreduce/lib/input/SequenceFileInputFilter$MD5Filter
          """);

  private ProcessSettings() {}

  static @Nullable String reason(ConfiguredClasses job) {
    for (Map.Entry<String, String> setting : job.settings) {
      String reason =
          setting.getValue().isBlank() ? null : reason(setting.getKey(), setting.getValue());
      if (reason != null) {
        return reason;
      }
    }
    for (String name : job.names) {
      if (PIPES_CLASSES.matches(name)) {
        return PIPES;
      } else if (HADOOP_STATICS.matches(name)) {
        return name.replace('/', '.') + " keeps a task's state in static fields of Hadoop.";
      }
    }
    return reasonForNewJvms(job);
  }

  /** What a process does not settle as long as attempts take turns in it. */
  static @Nullable String reasonForNewJvms(ConfiguredClasses job) {
    for (Map.Entry<String, String> setting : job.settings) {
      if (setting.getKey().equals("mapreduce.jdbc.driver.class") && !setting.getValue().isBlank()) {
        return JDBC;
      }
    }
    return null;
  }

  private static @Nullable String reason(String key, String value) {
    if (JVM_OPTIONS.contains(key)) {
      for (StringTokenizer options = new StringTokenizer(value); options.hasMoreTokens(); ) {
        String option = options.nextToken();
        if (!isHarmless(option)) {
          return key + " starts the task's JVM with " + nameOf(option) + ".";
        }
      }
    }
    if (key.equals("mapreduce.task.profile") && value.trim().equalsIgnoreCase("true")) {
      return key + " starts the task's JVM with a profiler.";
    }
    if (ENVIRONMENTS.contains(key)) {
      return environmentReason(key, value);
    }
    int variable = key.indexOf(".env.");
    if (variable > 0 && ENVIRONMENTS.contains(key.substring(0, variable + ".env".length()))) {
      return environmentReason(key, key.substring(variable + ".env.".length()) + "=");
    }
    return key.equals("mapreduce.pipes.executable") ? PIPES : null;
  }

  private static boolean isHarmless(String option) {
    if (option.startsWith("-XX:")) {
      for (String word : MEMORY_WORDS) {
        if (nameOf(option).contains(word)) {
          return true;
        }
      }
    }
    return HARMLESS_OPTIONS.matches(option);
  }

  private static @Nullable String environmentReason(String key, String assignments) {
    for (StringTokenizer list = new StringTokenizer(assignments, ","); list.hasMoreTokens(); ) {
      String assignment = list.nextToken().trim();
      boolean hadoopsNativeCode =
          key.startsWith("mapreduce.admin.") && assignment.startsWith("LD_LIBRARY_PATH=");
      if (!assignment.isEmpty() && !hadoopsNativeCode && !HARMLESS_VARIABLES.matches(assignment)) {
        return key + " sets the task's environment variable " + nameOf(assignment) + ".";
      }
    }
    return null;
  }

  /** Leaves the value out: it may be a secret, and the reason is logged. */
  private static String nameOf(String assignment) {
    int equals = assignment.indexOf('=');
    return equals < 0 ? assignment : assignment.substring(0, equals);
  }
}
