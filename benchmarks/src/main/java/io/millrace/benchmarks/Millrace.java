package io.millrace.benchmarks;

import io.millrace.benchmarks.workload.Program;
import io.millrace.benchmarks.workload.Program.Example;
import io.millrace.benchmarks.workload.Program.JobJar;
import io.millrace.cli.RealDaemons;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The checkout's {@code bin/millrace}, with settings that are each {@code key=value}. */
record Millrace(String name, Path checkout, List<String> settings) implements Engine {
  /** As a client of these daemons. */
  static Millrace on(RealDaemons daemons, String name, Path checkout, String... more) {
    List<String> settings = new ArrayList<>(List.of(more));
    daemons.clientOptions().forEach(option -> settings.add(option.substring("-D".length())));
    return new Millrace(name, checkout, settings);
  }

  @Override
  public Role role() {
    return Role.MILLRACE;
  }

  @Override
  public boolean runs(Program program) {
    return true;
  }

  @Override
  public List<String> command(Program program, Path input, Path output) {
    List<String> words;
    if (program instanceof JobJar job) {
      words = launcher(CommandWords.environment(job), "jar");
      words.addAll(CommandWords.of(job, settings, input, output));
    } else {
      words = launcher(List.of("env"), "example");
      words.addAll(CommandWords.of((Example) program, settings, input, output));
    }
    return words;
  }

  private List<String> launcher(List<String> environment, String command) {
    List<String> words = new ArrayList<>(environment);
    words.add("JAVA_HOME=" + System.getProperty("java.home"));
    words.add("HADOOP_OPTS=-Xmx" + CommandWords.HEAP);
    words.add(checkout.resolve("bin/millrace").toString());
    words.add(command);
    return words;
  }
}
