package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.jobs.Greetings;
import com.example.jobs.PlainFlow;
import com.google.common.io.Resources;
import io.millrace.cli.RealDaemons.Daemon;
import io.millrace.cli.Terminal.Outcome;
import io.millrace.core.tracker.JobStatus;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.mapred.JobClient;
import org.junit.Rule;
import org.junit.Test;

public class ClusterIT {
  private static final String SMALL_JVM = "-Xmx256m -XX:TieredStopAtLevel=1";
  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();

  @Rule public final Terminal terminal = new Terminal();

  private List<String> cluster = List.of();

  /** Puts the cluster's options after the first {@code before} arguments. */
  private Outcome run(List<String> program, int before, String... args) throws Exception {
    List<String> line = new ArrayList<>(List.of(args));
    line.addAll(before, cluster);
    return terminal.start(program, line.toArray(new String[0])).await();
  }

  private Outcome millrace(int before, String... args) throws Exception {
    return run(List.of(Terminal.LAUNCHER), before, args);
  }

  private Outcome java(Class<?> main, String... args) throws Exception {
    String classPath = terminal.millrace("classpath").out().strip() + ":classes";
    String temporary = "-Djava.io.tmpdir=" + terminal.shipped("tmp");
    return run(
        List.of(JAVA, "-XX:TieredStopAtLevel=1", temporary, "-cp", classPath, main.getName()),
        0,
        args);
  }

  private String mapredJob(String... args) throws Exception {
    List<String> line = new ArrayList<>(List.of("-Dmapreduce.framework.name=millrace"));
    line.addAll(List.of(args));
    return java(JobClient.class, line.toArray(new String[0])).succeeded().out();
  }

  private List<String> output(String directory) throws IOException {
    List<String> lines = new ArrayList<>();
    try (var parts = Files.newDirectoryStream(terminal.path(directory), "part*")) {
      for (Path part : parts) {
        lines.addAll(Files.readAllLines(part));
      }
    }
    return lines;
  }

  /** The client has exited by the time this returns, and its files are gone. */
  private String submitGreetings(ServerSocket test, String output) throws Exception {
    terminal.write("../greeting", "hello");
    terminal.write(
        "job.jar", JarBuilder.running(Greetings.class).add(Greetings.Greeter.class).bytes());
    String port = "-Dport=" + test.getLocalPort();
    String file = terminal.shipped("greeting");
    String job =
        millrace(2, "jar", "job.jar", port, "-files", file, "in", output).succeeded().out();
    Files.delete(terminal.path("job.jar"));
    Files.delete(Path.of(file));
    return job;
  }

  private static long pid(Socket attempt) throws IOException {
    return new DataInputStream(attempt.getInputStream()).readLong();
  }

  @Test(timeout = 180_000)
  public void aJobOutlivesItsClientASuspendedWorkerAndAKilledOne() throws Exception {
    try (ServerSocket test = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
        RealDaemons daemons =
            new RealDaemons(
                Terminal.CHECKOUT,
                terminal.newFolder().toPath(),
                SMALL_JVM,
                "-Dmillrace.timeout=3s")) {
      Daemon jobTracker = daemons.startJobTracker();
      cluster = daemons.clientOptions();
      terminal.write("in", "world");
      String job = submitGreetings(test, "out");
      String doomed = submitGreetings(test, "doomed");
      assertThat(mapredJob("-kill", doomed)).contains("Killed job " + doomed);
      assertThat(mapredJob("-list")).contains(job, "greetings", "RUNNING").doesNotContain(doomed);

      Daemon sleeper = daemons.startTaskTracker();
      try (Socket zombie = test.accept()) {
        assertThat(pid(zombie)).isEqualTo(sleeper.pid());
        sleeper.suspend();
        jobTracker.awaitLog(sleeper.awaitJoin(1) + " is gone: it was silent", 1);
        sleeper.resume();
        assertThat(zombie.getInputStream().read()).isEqualTo(-1);
      }
      try (Socket victim = test.accept()) {
        assertThat(pid(victim)).isEqualTo(sleeper.pid());
        assertThat(sleeper.awaitJoin(2)).isNotEqualTo(sleeper.awaitJoin(1));
        sleeper.kill();
        jobTracker.awaitLog(sleeper.awaitJoin(2) + " is gone: its process has ended", 1);
      }
      Daemon last = daemons.startTaskTracker();
      try (Socket attempt = test.accept()) {
        assertThat(pid(attempt)).isEqualTo(last.pid());
      }
      JobStatus end = daemons.tracker().awaitEnd(job, Duration.ofMinutes(1));
      assertThat(end.state()).as(end.failure()).isEqualTo(JobStatus.State.SUCCEEDED);
      assertThat(output("out")).containsExactly("hello\tworld");
      assertThat(
              mapredJob(
                  "-counter", job, "org.apache.hadoop.mapreduce.JobCounter", "NUM_KILLED_MAPS"))
          .isEqualTo("2\n");
      assertThat(millrace(1, "job", "logs", job).succeeded().out())
          .contains("Greeting world", "it was silent");

      jobTracker.kill();
      Outcome unreachable = millrace(1, "job", "list");
      assertThat(unreachable.exitCode()).isEqualTo(1);
      assertThat(unreachable.err().lines())
          .singleElement()
          .asString()
          .startsWith("millrace: Cannot reach the jobtracker at 127.0.0.1:");
      daemons.startJobTracker();
      last.awaitJoin(2);
      last.terminate();
      last.awaitExit();
      assertThat(daemons.tracker().workers()).isEmpty();
      assertThat(daemons.scratch()).isEmptyDirectory();
    }
  }

  @Test(timeout = 180_000)
  public void aLocalClusterRunsProcessesWorkflowsAndDataflows() throws Exception {
    terminal.export("HADOOP_OPTS", SMALL_JVM);
    cluster = List.of("-Dmillrace.home=" + terminal.shipped("home"));
    try {
      String started =
          millrace(
                  1,
                  "cluster",
                  "-Dmillrace.jobtracker=127.0.0.1:0",
                  "start",
                  "1",
                  "-Dmillrace.slots=1")
              .succeeded()
              .out();
      assertThat(started).contains("1 tasktrackers, 1 slots");
      assertThat(millrace(1, "cluster", "start").err()).contains("a cluster is running");
      cluster = List.of(cluster.get(0), started.substring(started.lastIndexOf("-D")).strip());

      terminal.write("in", "a b a\n");
      terminal.write("../split.sh", "#!/bin/sh\necho splitting >&2\ntr ' ' '\\n'\n");
      String streaming = Terminal.TARGET.resolve("hadoop-streaming.jar").toString();
      Outcome streamed =
          millrace(
                  2,
                  "jar",
                  streaming,
                  "-Dmillrace.isolation=process",
                  "-files",
                  terminal.shipped("split.sh"),
                  "-input",
                  "in",
                  "-output",
                  "words",
                  "-mapper",
                  "split.sh",
                  "-reducer",
                  "uniq")
              .succeeded();
      assertThat(output("words")).containsExactly("a\t", "b\t");
      String job =
          Pattern.compile("job_\\d+_\\d+")
              .matcher(streamed.err())
              .results()
              .findFirst()
              .orElseThrow()
              .group();
      assertThat(millrace(1, "job", "logs", job).out()).contains("splitting");

      terminal.write("edges", "1 2\n1 3\n2 3\n");
      millrace(2, "example", "pagerank-workflow", "-Dpagerank.iterations=2", "edges", "ranks")
          .succeeded();
      assertThat(output("ranks"))
          .containsExactly("1\t0.150000000", "2\t0.213750000", "3\t0.702500000");

      String name = PlainFlow.class.getName().replace('.', '/') + ".class";
      terminal.write("classes/" + name, Resources.toByteArray(Resources.getResource(name)));
      java(PlainFlow.class, "in", "counts").succeeded();
      java(PlainFlow.class, "in", "again").succeeded();
      assertThat(output("counts"))
          .map(line -> line.substring(0, 3))
          .containsExactlyInAnyOrder("a=2", "b=1");
      assertThat(output("again"))
          .as("the lines, which name the class loader")
          .isEqualTo(output("counts"));
    } finally {
      assertThat(millrace(1, "cluster", "stop").out()).contains("Stopped 2 daemons");
    }
    assertThat(terminal.scratchFiles()).isEmpty();
  }
}
