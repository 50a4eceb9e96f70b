package io.millrace.benchmarks;

import io.millrace.benchmarks.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * One way to run a job jar.
 *
 * @param peer whether it is an engine that Millrace is measured against
 * @param launcher the words before the jar
 * @param settings Hadoop settings, each {@code key=value}
 */
record Engine(String name, boolean peer, List<String> launcher, List<String> settings) {
  private static final String HEAP = "6g";
  private static final String REDUCERS = "mapreduce.job.reduces=2";

  /** Every engine, peers first: the first one to finish gives the answer that others must match. */
  static List<Engine> all(Path checkout) throws IOException {
    return List.of(
        tunedHadoop(checkout.resolve("benchmarks")),
        millrace("pipelined", checkout, List.of()),
        millrace("materialized", checkout, List.of("millrace.mode=materialized")));
  }

  private static Engine millrace(String name, Path checkout, List<String> settings) {
    List<String> launcher =
        List.of(
            "env",
            "JAVA_HOME=" + System.getProperty("java.home"),
            "HADOOP_OPTS=-Xmx" + HEAP,
            checkout.resolve("bin/millrace").toString(),
            "jar");
    return new Engine(name, false, launcher, settings);
  }

  /** Hadoop's local runner with the flags and settings that were found to help it. */
  private static Engine tunedHadoop(Path module) throws IOException {
    String jars = Files.readString(module.resolve("target/hadoop.classpath"));
    int cores = Runtime.getRuntime().availableProcessors();
    return new Engine(
        "hadoop",
        true,
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xms" + HEAP,
            "-Xmx" + HEAP,
            "-XX:+UseParallelGC",
            "-XX:+UseTransparentHugePages",
            "-cp",
            module.resolve("src/main/conf") + ":" + jars,
            "org.apache.hadoop.util.RunJar"),
        List.of(
            "mapreduce.local.map.tasks.maximum=" + cores,
            "mapreduce.local.reduce.tasks.maximum=2",
            "mapreduce.task.io.sort.mb=64",
            "mapreduce.task.io.sort.factor=100",
            "io.file.buffer.size=262144",
            "mapreduce.reduce.input.buffer.percent=0.7",
            "mapreduce.reduce.memory.totalbytes=2000000000",
            "pig.jobcontrol.sleep=20",
            "crunch.max.poll.interval=50",
            "mapreduce.client.progressmonitor.pollinterval=20",
            "mapreduce.client.completion.pollinterval=20"));
  }

  List<String> command(Workload workload, Path input, Path output) {
    List<String> command = launcherWith(workload.classPath());
    command.add(workload.jar().toString());
    if (!workload.program().isEmpty()) {
      command.add(workload.program());
    }
    command.add("-D" + REDUCERS);
    settings.forEach(setting -> command.add("-D" + setting));
    command.addAll(workload.arguments().of(input, output));
    return command;
  }

  /** A launcher that is a bare JVM needs what the hadoop command would do with the variable. */
  private List<String> launcherWith(List<Path> classPath) {
    List<String> words = new ArrayList<>(launcher);
    if (!classPath.isEmpty()) {
      String entries = String.join(":", classPath.stream().map(Path::toString).toList());
      int option = words.indexOf("-cp");
      if (option >= 0) {
        words.set(option + 1, words.get(option + 1) + ":" + entries);
      }
      words.addAll(0, List.of("env", "HADOOP_CLASSPATH=" + entries));
    }
    return words;
  }
}
