package io.millrace.cli.compare;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import io.millrace.mapreduce.client.JobWatcher.Submission;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobSubmissionFiles;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.ShutdownHookManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs a copy of a staged job in a process that has Hadoop's jars and the job's, and not ours. */
final class StockRun {
  private static final long LEAST_HEAP_BYTES = 1L << 30;
  private static final Pattern EXCEPTION =
      Pattern.compile(
          "^(Caused by: |Exception in thread \"[^\"]*\" )?([\\w.$]+(Exception|Error)\\b.*)");
  private static final String LOGGING =
      """
      log4j.rootLogger=WARN,console
      log4j.appender.console=org.apache.log4j.ConsoleAppender
      log4j.appender.console.layout=org.apache.log4j.SimpleLayout
      """;

  private final Submission job;
  private final Path workspace;
  private final RealOutput real;

  /** The time is from submission to the end, and so leaves out the start of the JVM. */
  record Outcome(
      @Nullable String failure, long millis, Counters counters, org.apache.hadoop.fs.Path output) {}

  StockRun(Submission job, Path workspace, RealOutput real) {
    this.job = job;
    this.workspace = workspace;
    this.real = real;
  }

  Outcome run() throws IOException, InterruptedException {
    LoggerFactory.getLogger(StockRun.class).info("Running {} on stock Hadoop first", job.id());
    // With the real name, for tasks that look at it, and a parent for those that write beside it.
    var output =
        new org.apache.hadoop.fs.Path(
            hadoopPath(directory("output")) + "/" + real.path().getName());
    Path result = workspace.resolve("result");
    Path log = workspace.resolve("log");
    List<String> command = jvm();
    command.addAll(List.of(job.id().toString(), stage(output).toString(), result.toString()));
    // The local runner links cached files into its working directory.
    ProcessBuilder builder = Jvm.builder(command).directory(directory("work").toFile());
    builder.environment().remove("CLASSPATH");
    int status = await(builder.redirectErrorStream(true).redirectOutput(log.toFile()).start());

    Counters counters = new Counters();
    if (status != 0 || !Files.exists(result)) {
      return new Outcome(failure(log, status), 0, counters, output);
    }
    try (DataInputStream in = new DataInputStream(Files.newInputStream(result))) {
      long millis = in.readLong();
      counters.readFields(in);
      return new Outcome(null, millis, counters, output);
    }
  }

  private int await(Process process) throws InterruptedException {
    ShutdownHookManager hooks = ShutdownHookManager.get();
    Runnable abandon =
        () -> {
          kill(process);
          try {
            real.release();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    try {
      hooks.addShutdownHook(abandon, FileSystem.SHUTDOWN_HOOK_PRIORITY + 1);
      int status = process.waitFor();
      if (hooks.isShutdownInProgress()) {
        throw new InterruptedException("The process is exiting");
      }
      hooks.removeShutdownHook(abandon);
      return status;
    } finally {
      kill(process);
    }
  }

  private static void kill(Process process) {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  /** Makes a copy, because the local runner deletes the directory that it is given. */
  private Path stage(org.apache.hadoop.fs.Path output) throws IOException {
    Path staged = directory("staged");
    for (var file :
        List.of(
            JobSubmissionFiles.getJobSplitFile(job.staged()),
            JobSubmissionFiles.getJobSplitMetaFile(job.staged()))) {
      Files.copy(Path.of(file.toUri().getPath()), staged.resolve(file.getName()));
    }
    try (OutputStream out = Files.newOutputStream(staged.resolve(MRJobConfig.JOB_CONF_FILE))) {
      StockSettings.of(
              job.conf(), real.path(), output, hadoopPath(staged), directory("tmp").toString())
          .writeXml(out);
    }
    try (DataOutputStream out =
        new DataOutputStream(Files.newOutputStream(staged.resolve(StockMain.TOKENS)))) {
      job.credentials().write(out);
    }
    return staged;
  }

  private List<String> jvm() throws IOException {
    List<String> command =
        new ArrayList<>(List.of(Jvm.executable(), "-XX:+UseParallelGC", "-XX:-UsePerfData"));
    command.add("-Xmx" + Math.max(LEAST_HEAP_BYTES, Runtime.getRuntime().maxMemory()));
    for (String flag : Jvm.flags()) {
      if (flag.matches("-D(?!io\\.millrace\\.).*|--(add|enable)-.*|-Xss.*|-ea.*")) {
        command.add(flag);
      }
    }
    Path logging = Files.writeString(workspace.resolve("log4j.properties"), LOGGING);
    command.add("-Dlog4j.configuration=" + logging.toUri());
    command.add("-Djava.io.tmpdir=" + directory("tmp"));
    command.add("-Dhadoop.tmp.dir=" + directory("tmp"));
    command.addAll(
        List.of("-cp", String.join(File.pathSeparator, classPath()), StockMain.class.getName()));
    return command;
  }

  private Set<String> classPath() throws IOException {
    String main = StockMain.class.getName().replace('.', '/') + ".class";
    Path copy = directory("classes").resolve(main);
    Files.createDirectories(copy.getParent());
    Files.write(copy, Resources.toByteArray(Resources.getResource(StockMain.class, "/" + main)));

    Set<String> entries = new LinkedHashSet<>(List.of(directory("classes").toString()));
    for (String entry :
        Splitter.on(File.pathSeparatorChar).split(System.getProperty("java.class.path"))) {
      File file = new File(entry);
      if (!(file.isFile() && file.getName().startsWith("millrace-"))) {
        entries.add(file.getAbsolutePath());
      }
    }
    entries.addAll(job.classPath());
    if (job.conf().getJar() != null) {
      entries.add(new org.apache.hadoop.fs.Path(job.conf().getJar()).toUri().getPath());
    }
    return entries;
  }

  /** The local runner tells why a job failed only in its log, where the root cause comes last. */
  private static String failure(Path log, int status) throws IOException {
    try (Stream<String> lines = Files.lines(log, ISO_8859_1)) {
      return lines
          .map(EXCEPTION::matcher)
          .filter(Matcher::find)
          .map(found -> new String(found.group(2).getBytes(ISO_8859_1), UTF_8))
          .reduce((earlier, later) -> later)
          .orElse("its process exited with status " + status);
    }
  }

  private Path directory(String name) throws IOException {
    return Files.createDirectories(workspace.resolve(name));
  }

  private static org.apache.hadoop.fs.Path hadoopPath(Path local) {
    return new org.apache.hadoop.fs.Path("file", null, local.toString());
  }
}
