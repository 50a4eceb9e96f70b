package io.millrace.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cli.Terminal;
import io.millrace.cli.Terminal.Outcome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.commons.text.StringTokenizer;

/** The ways to run a client's jar, each in a process of its own. */
enum Runner {
  STOCK,
  LAUNCHER,
  /** Stock Hadoop's RunJar, with the single jar on HADOOP_CLASSPATH. */
  SINGLE_JAR;

  static final List<Runner> ON_MILLRACE = List.of(LAUNCHER, SINGLE_JAR);
  static final String MILLRACE_HADOOP = Terminal.TARGET.resolve("millrace-hadoop.jar").toString();

  /** The directory that {@code OUT} stands for in a command's arguments. */
  String output() {
    return "out-" + this;
  }

  /**
   * Fails unless the command succeeds, with its jobs on the engine that this runner is for. Double
   * quotes keep an argument together.
   */
  Outcome run(Terminal terminal, Client client, String arguments)
      throws IOException, InterruptedException {
    List<String> classPath = new ArrayList<>(client.classPath());
    List<String> words = new ArrayList<>(client.program());
    if (this != LAUNCHER) {
      words.addAll(List.of("-Dpig.jobcontrol.sleep=20", "-Dcrunch.max.poll.interval=50"));
    }
    if (this == SINGLE_JAR) {
      classPath.add(MILLRACE_HADOOP);
      words.add("-Dmapreduce.framework.name=millrace");
    } else if (this == STOCK) {
      words.add("-Dmapreduce.client.completion.pollinterval=20");
    } else {
      words.add(0, "jar");
    }
    Collections.addAll(
        words, new StringTokenizer(arguments.replace("OUT", output()), ' ', '"').getTokenArray());
    terminal.export("HADOOP_CLASSPATH", String.join(":", classPath));
    String[] args = words.toArray(String[]::new);
    Outcome run =
        (this == LAUNCHER ? terminal.millrace(args) : terminal.stockHadoop(args)).succeeded();
    assertThat(run.err().contains("job_local")).as(run.err()).isEqualTo(this == STOCK);
    return run;
  }
}
