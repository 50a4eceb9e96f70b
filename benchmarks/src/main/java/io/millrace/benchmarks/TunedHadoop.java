package io.millrace.benchmarks;

import io.millrace.benchmarks.workload.Program;
import io.millrace.benchmarks.workload.Program.JobJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Hadoop's local runner with the flags and settings that were found to help it. */
record TunedHadoop(Path module) implements Engine {
  private static final List<String> SETTINGS =
      List.of(
          "mapreduce.local.map.tasks.maximum=" + Runtime.getRuntime().availableProcessors(),
          "mapreduce.local.reduce.tasks.maximum=2",
          "mapreduce.task.io.sort.mb=64",
          "mapreduce.task.io.sort.factor=100",
          "io.file.buffer.size=262144",
          "mapreduce.reduce.input.buffer.percent=0.7",
          "mapreduce.reduce.memory.totalbytes=2000000000",
          "pig.jobcontrol.sleep=20",
          "crunch.max.poll.interval=50",
          "mapreduce.client.progressmonitor.pollinterval=20",
          "mapreduce.client.completion.pollinterval=20");

  @Override
  public String name() {
    return "hadoop";
  }

  @Override
  public Role role() {
    return Role.JVM_PEER;
  }

  @Override
  public boolean runs(Program program) {
    return program instanceof JobJar;
  }

  @Override
  public List<String> command(Program program, Path input, Path output) throws IOException {
    JobJar job = (JobJar) program;
    String classPath =
        module.resolve("src/main/conf")
            + ":"
            + Files.readString(module.resolve("target/hadoop.classpath"));
    if (!job.classPath().isEmpty()) {
      // What the hadoop command would do with the variable.
      classPath += ":" + CommandWords.joined(job.classPath());
    }
    List<String> words = new ArrayList<>(CommandWords.environment(job));
    words.addAll(CommandWords.peerJvm());
    words.addAll(List.of("-cp", classPath, "org.apache.hadoop.util.RunJar"));
    words.addAll(CommandWords.of(job, SETTINGS, input, output));
    return words;
  }
}
