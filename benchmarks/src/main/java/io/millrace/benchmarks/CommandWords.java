package io.millrace.benchmarks;

import io.millrace.benchmarks.workload.Program.Example;
import io.millrace.benchmarks.workload.Program.JobJar;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The parts of a command line that engines have in common. */
final class CommandWords {
  static final int HEAP_GB = 6;
  static final String HEAP = HEAP_GB + "g";

  private CommandWords() {}

  /** A JVM with the flags that were found to help every peer. */
  static List<String> peerJvm() {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-Xms" + HEAP,
        "-Xmx" + HEAP,
        "-XX:+UseParallelGC",
        "-XX:+UseTransparentHugePages");
  }

  /** An {@code env} command that sets the job's class path, and takes further variables. */
  static List<String> environment(JobJar job) {
    return job.classPath().isEmpty()
        ? List.of("env")
        : List.of("env", "HADOOP_CLASSPATH=" + joined(job.classPath()));
  }

  static String joined(List<Path> classPath) {
    return String.join(":", classPath.stream().map(Path::toString).toList());
  }

  /** What follows {@code hadoop jar}. */
  static List<String> of(JobJar job, List<String> settings, Path input, Path output) {
    List<String> words = new ArrayList<>(List.of(job.jar().toString()));
    if (!job.main().isEmpty()) {
      words.add(job.main());
    }
    words.add("-Dmapreduce.job.reduces=2");
    words.addAll(options(settings));
    words.addAll(job.arguments().of(input, output));
    return words;
  }

  /** The example's name, and all that follows it. */
  static List<String> of(Example example, List<String> settings, Path input, Path output) {
    List<String> words = new ArrayList<>(List.of(example.name()));
    words.addAll(options(settings));
    words.addAll(example.arguments());
    words.addAll(List.of(input.toString(), output.toString()));
    return words;
  }

  private static List<String> options(List<String> settings) {
    return settings.stream().map(setting -> "-D" + setting).toList();
  }
}
