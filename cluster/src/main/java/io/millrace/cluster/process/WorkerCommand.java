package io.millrace.cluster.process;

import io.millrace.cluster.Driver;
import io.millrace.core.settings.Settings;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** How the workers of one job are started: their command line, environment and orders. */
final class WorkerCommand {
  private static final String CLASS_DATA = "-XX:SharedArchiveFile=";
  private static final List<String> INHERITED_FLAGS =
      List.of(
          "--add-opens",
          "--add-exports",
          "--enable-native-access",
          "-Xlog:disable",
          "-XX:+UseTransparentHugePages",
          "-Dfile.encoding=",
          "-Duser.",
          "-Djava.library.path=");
  private static final Pattern CHOOSES_COLLECTOR =
      Pattern.compile("-XX:\\+Use(Serial|Parallel|G1|Z|Shenandoah|Epsilon)GC");

  private final ProcessPlan plan;
  private final Path jobDirectory;
  private final long memory;
  private final long heapShare;
  private final Path classPathFile;
  private final List<String> flags = new ArrayList<>();
  private final String jobLoaderPath;
  private final List<String> systemClasses;

  WorkerCommand(ProcessPlan plan, Configuration conf, Path jobDirectory) throws IOException {
    this.plan = plan;
    this.jobDirectory = jobDirectory;
    memory = Settings.MEMORY.get(conf) / plan.slots;
    heapShare = Runtime.getRuntime().maxMemory() / plan.slots;
    boolean jobLoader =
        plan.flatClassPath && conf.getBoolean(MRJobConfig.MAPREDUCE_JOB_CLASSLOADER, false);
    jobLoaderPath = jobLoader ? join(plan.classPath.stream().map(Path::toString).toList()) : "";
    systemClasses =
        List.of(conf.getTrimmedStrings(MRJobConfig.MAPREDUCE_JOB_CLASSLOADER_SYSTEM_CLASSES));

    List<String> engine = Driver.jvmClassPath();
    List<String> classPath =
        plan.flatClassPath && !jobLoader
            ? WorkerClassPath.flat(plan.classPath, plan.job.environment().userClassesFirst())
            : engine;
    // In a file, because the system limits the length of one argument.
    classPathFile = jobDirectory.resolve("class-path");
    String escaped = join(classPath).replace("\\", "\\\\").replace("\"", "\\\"");
    Files.writeString(classPathFile, "-cp \"" + escaped + "\"\n");

    for (String flag : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
      // A JVM that rejects an archive does not fall back on the JDK's own.
      boolean usableArchive = flag.startsWith(CLASS_DATA) && classPath.get(0).equals(engine.get(0));
      if (usableArchive || (isInherited(flag) && !flag.startsWith("-Duser.dir="))) {
        flags.add(flag);
      }
    }
    try (OutputStream out = Files.newOutputStream(jobDirectory.resolve(WorkerMain.PROPERTIES))) {
      ((Properties) System.getProperties().clone()).store(out, null);
    }
  }

  /** Also makes the worker's directories. */
  ProcessBuilder builder(String worker, TaskJvm jvm) throws IOException {
    Path work = jobDirectory.resolve(worker).resolve(WorkerMain.WORKING_DIRECTORY);
    Files.createDirectories(work.resolve("tmp"));
    // The task keeps the heap that it asked for, and the pages come on top.
    long heap = jvm.setsHeap() ? jvm.heap() + memory : Math.max(jvm.heap() + memory, heapShare);

    List<String> words = new ArrayList<>(List.of("exec"));
    words.add(quote(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
    flags.forEach(flag -> words.add(quote(flag)));
    words.add("-XX:-UsePerfData -Xms" + (Math.min(heap / 4, 512 << 20) >> 20) + "m");
    if (!CHOOSES_COLLECTOR.matcher(jvm.options() + collectorOfEnvironment()).find()) {
      words.add("-XX:+UseSerialGC");
    }
    words.add(expand(jvm.options()).replace('\n', ' '));
    words.add("-Xmx" + (heap >> 20) + "m");
    words.add(quote("-Djava.io.tmpdir=" + work.resolve("tmp")));
    words.add(quote("@" + classPathFile));
    words.add(WorkerMain.class.getName());
    words.add(quote(jobDirectory.toString()));

    ProcessBuilder builder = new ProcessBuilder("/bin/sh", "-c", String.join(" ", words));
    for (Map.Entry<String, String> variable : jvm.variables().entrySet()) {
      builder
          .environment()
          .put(variable.getKey(), variable.getValue().replace(TaskJvm.DIRECTORY, work.toString()));
    }
    return builder.directory(work.toFile()).redirectErrorStream(true);
  }

  WorkerOrders orders(String worker, int controlPort) {
    return new WorkerOrders(
        worker,
        plan.job.id(),
        controlPort,
        memory,
        plan.pipelines && plan.slots > 1,
        plan.flatClassPath,
        jobLoaderPath,
        systemClasses);
  }

  /** Fills in what YARN's NodeManager would. */
  private static String expand(String options) {
    return options.replace("<LOG_DIR>", ".").replace("{{", "${").replace("}}", "}");
  }

  private static String collectorOfEnvironment() {
    return System.getenv("JAVA_TOOL_OPTIONS")
        + System.getenv("JDK_JAVA_OPTIONS")
        + System.getenv("_JAVA_OPTIONS");
  }

  private static boolean isInherited(String flag) {
    for (String prefix : INHERITED_FLAGS) {
      if (flag.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  private static String join(List<String> entries) {
    return String.join(File.pathSeparator, entries);
  }

  private static String quote(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }
}
