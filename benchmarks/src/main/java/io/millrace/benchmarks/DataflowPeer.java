package io.millrace.benchmarks;

import io.millrace.benchmarks.workload.Program;
import io.millrace.benchmarks.workload.Program.Example;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** An engine with its own version of the examples, in a module under {@code benchmarks/peers}. */
record DataflowPeer(
    String name,
    Role role,
    Path module,
    String mainClass,
    List<String> jvmFlags,
    Predicate<Example> examples)
    implements Engine {
  /** The packages that Spark's and Flink's own launchers open. */
  private static final List<String> OPENS =
      Stream.of(
              "java.lang",
              "java.lang.invoke",
              "java.lang.reflect",
              "java.io",
              "java.net",
              "java.nio",
              "java.text",
              "java.time",
              "java.util",
              "java.util.concurrent",
              "java.util.concurrent.atomic",
              "java.util.concurrent.locks",
              "jdk.internal.ref",
              "sun.nio.ch",
              "sun.nio.cs",
              "sun.util.calendar")
          .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED")
          .toList();

  static DataflowPeer duckDb(Path peers) {
    return new DataflowPeer(
        "duckdb", Role.NATIVE_PEER, peers.resolve("duckdb"), "DuckDb", List.of(), example -> true);
  }

  static DataflowPeer sparkSql(Path peers) {
    return new DataflowPeer(
        "spark-sql", Role.JVM_PEER, peers.resolve("spark"), "SparkSql", OPENS, Example::onJvmPeers);
  }

  static DataflowPeer sparkRdd(Path peers) {
    return new DataflowPeer(
        "spark-rdd",
        Role.JVM_PEER,
        peers.resolve("spark"),
        "SparkRdd",
        OPENS,
        example -> example.onJvmPeers() && !example.name().equals("tpch"));
  }

  static DataflowPeer sparkEmptyTasks(Path peers) {
    return new DataflowPeer(
        "spark", Role.JVM_PEER, peers.resolve("spark"), "SparkEmptyTasks", OPENS, example -> false);
  }

  static DataflowPeer flink(Path peers) {
    return new DataflowPeer(
        "flink", Role.JVM_PEER, peers.resolve("flink"), "Flink", OPENS, Example::onJvmPeers);
  }

  @Override
  public boolean runs(Program program) {
    return program instanceof Example example && examples.test(example);
  }

  @Override
  public List<String> command(Program program, Path input, Path output)
      throws IOException, InterruptedException {
    List<String> words = launcher();
    words.addAll(CommandWords.of((Example) program, List.of(), input, output));
    return words;
  }

  /** The command line up to the main class, in a list that takes more. Builds it if need be. */
  List<String> launcher() throws IOException, InterruptedException {
    String folder = module.getFileName().toString();
    build(folder);
    Path jar = module.resolve("target/millrace-peer-" + folder + ".jar");
    String libraries = Files.readString(module.resolve("target/libraries.classpath"));
    // Spark takes the address of some of its servers only from the environment.
    List<String> words = new ArrayList<>(List.of("env", "SPARK_LOCAL_IP=127.0.0.1"));
    words.addAll(CommandWords.peerJvm());
    words.addAll(jvmFlags);
    words.addAll(
        List.of("-cp", jar + ":" + libraries, "io.millrace.peers." + folder + "." + mainClass));
    return words;
  }

  private void build(String folder) throws IOException, InterruptedException {
    String script = module.resolveSibling("build").toString();
    if (new ProcessBuilder(script, folder).inheritIO().start().waitFor() != 0) {
      throw new IOException("could not build " + module);
    }
  }
}
