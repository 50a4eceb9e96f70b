package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.rules.TemporaryFolder;

/** Runs commands as a user would, in a directory with a space in its name and a private /tmp. */
public final class Terminal extends TemporaryFolder {
  public static final Path CHECKOUT = Path.of(System.getProperty("checkout")).normalize();
  static final String LAUNCHER = CHECKOUT.resolve("bin/millrace").toString();
  public static final Path TARGET = CHECKOUT.resolve("cli/target");
  public static final String HADOOP_EXAMPLES =
      TARGET.resolve("hadoop-mapreduce-examples.jar").toString();

  /** The one file that Millrace keeps from job to job. */
  private static final String OUTPUTS_LOCK = ".millrace/outputs.lock";

  private final Map<String, String> environment = new HashMap<>();
  private final List<Process> started = new ArrayList<>();

  public record Outcome(int exitCode, String out, String err) {
    public Outcome succeeded() {
      assertThat(exitCode).as(err).isZero();
      return this;
    }
  }

  record Running(Process process, Path out, Path err) {
    Outcome await() throws IOException, InterruptedException {
      assertThat(process.waitFor(10, TimeUnit.MINUTES)).as("the process ends").isTrue();
      return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
    }
  }

  @Override
  protected void before() throws Throwable {
    super.before();
    Files.createDirectories(path(""));
    Files.createDirectories(scratch());
  }

  @Override
  protected void after() {
    started.forEach(Process::destroyForcibly);
    super.after();
  }

  public Path path(String name) {
    return getRoot().toPath().resolve("my work").resolve(name);
  }

  private Path scratch() {
    return getRoot().toPath().resolve("scratch");
  }

  /** The files left in the temporary directories of Java and Hadoop, and in the home directory. */
  public List<Path> scratchFiles() throws IOException {
    try (Stream<Path> files = Files.walk(scratch())) {
      return files
          .filter(file -> Files.isRegularFile(file) && !file.endsWith(OUTPUTS_LOCK))
          .toList();
    }
  }

  public void write(String name, String text) throws IOException {
    write(name, text.getBytes(UTF_8));
  }

  void write(String name, byte[] content) throws IOException {
    Files.createDirectories(path(name).getParent());
    Files.write(path(name), content);
  }

  /**
   * Names a file beside the working directory, since Hadoop ships none with a space in its path.
   */
  String shipped(String name) {
    return path("../" + name).normalize().toString();
  }

  /** Writes a Hadoop configuration file of one setting. */
  public void writeSetting(String name, String key, String value) throws IOException {
    write(
        name,
        "<configuration><property><name>%s</name><value>%s</value></property></configuration>"
            .formatted(key, value));
  }

  public void export(String variable, String value) {
    environment.put(variable, value);
  }

  public Outcome millrace(String... args) throws IOException, InterruptedException {
    return start(List.of(LAUNCHER), args).await();
  }

  /** As {@code hadoop jar}, with none of Millrace's jars unless HADOOP_CLASSPATH has one. */
  public Outcome stockHadoop(String... args) throws IOException, InterruptedException {
    writeSetting("stock/mapred-site.xml", "mapreduce.client.progressmonitor.pollinterval", "20");
    String added = environment.getOrDefault("HADOOP_CLASSPATH", "");
    String classPath =
        Splitter.on(':')
            .splitToStream(Files.readString(TARGET.resolve("libraries.classpath")))
            .filter(jar -> !jar.startsWith("lib/lz4-java"))
            .map(jar -> TARGET.resolve(jar).toString())
            .collect(joining(":", "stock:", added.isEmpty() ? "" : ":" + added));
    Path logging = TARGET.resolve("classes/io/millrace/cli/log4j.properties");
    List<String> java = new ArrayList<>();
    java.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    java.addAll(scratchFlags());
    java.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classPath));
    java.addAll(
        List.of("-Dlog4j.configuration=" + logging.toUri(), "org.apache.hadoop.util.RunJar"));
    return start(java, args).await();
  }

  Running start(List<String> program, String... args) throws IOException {
    Path out = newFile().toPath();
    Path err = newFile().toPath();
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(program.stream(), Stream.of(args)).toList())
            .directory(path("").toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().keySet().removeIf(name -> name.matches("HADOOP_.*|.*JAVA.*_OPTIONS"));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("HADOOP_CLIENT_OPTS", String.join(" ", scratchFlags()));
    builder.environment().putAll(environment);
    Process process = builder.start();
    started.add(process);
    return new Running(process, out, err);
  }

  private List<String> scratchFlags() {
    return Stream.of("java.io.tmpdir", "hadoop.tmp.dir", "user.home")
        .map(property -> "-D" + property + "=" + scratch())
        .toList();
  }
}
