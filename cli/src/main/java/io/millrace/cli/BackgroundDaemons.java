package io.millrace.cli;

import io.millrace.core.local.PrivateDirectory;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Daemons that outlive the command that started them. Each has a log and a record in one place. */
final class BackgroundDaemons {
  private static final String RECORD = ".pid";
  private static final Duration TIME_TO_START = Duration.ofMinutes(2);
  private static final Duration TIME_TO_STOP = Duration.ofSeconds(30);
  private static final long POLL_MILLIS = 25;
  private static final int LINES_QUOTED = 5;
  private static final String HEAP_SHARE = "-XX:MaxRAMPercentage=";
  private static final String FIRST_HEAP_SHARE = "-XX:InitialRAMPercentage=";

  interface Condition {
    boolean holds() throws IOException, InterruptedException;
  }

  /** The mark is on its command line, since its process id may pass to another program. */
  record Daemon(Path record, long pid, String mark) {
    Optional<ProcessHandle> process() {
      return ProcessHandle.of(pid)
          .filter(process -> process.info().commandLine().orElse("").contains(mark));
    }
  }

  final Path directory;

  private final Map<String, Process> started = new LinkedHashMap<>();

  BackgroundDaemons(Path home) {
    directory = home.resolve("cluster");
  }

  /** Runs a command in a JVM like this one, with a share of the heap that this one may have. */
  void start(String name, String command, List<String> arguments, int shares) throws IOException {
    PrivateDirectory.provide(directory);
    String mark = "-Dio.millrace.daemon=" + UUID.randomUUID();
    List<String> line = new ArrayList<>();
    // Closing the terminal must not end it.
    line.add("nohup");
    line.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    line.add(mark);
    for (String flag : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
      line.add(divide(divide(flag, HEAP_SHARE, shares), FIRST_HEAP_SHARE, shares));
    }
    line.addAll(List.of(Main.class.getName(), command));
    line.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(line).redirectErrorStream(true);
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    Process process = builder.redirectOutput(logFile(name).toFile()).start();
    process.getOutputStream().close();
    started.put(name, process);
    Files.writeString(directory.resolve(name + RECORD), process.pid() + " " + mark + "\n");
  }

  private static String divide(String flag, String prefix, int shares) {
    return flag.startsWith(prefix)
        ? prefix + Double.parseDouble(flag.substring(prefix.length())) / shares
        : flag;
  }

  String log(String name) throws IOException {
    return new String(Files.readAllBytes(logFile(name)), Charset.defaultCharset());
  }

  /** Waits for the daemons that were just started to bring something about. */
  void await(Condition condition) throws IOException, InterruptedException {
    if (!comesTrue(() -> noneHasExited() && condition.holds(), TIME_TO_START)) {
      throw new IOException("the cluster did not start in time; see the logs in " + directory);
    }
  }

  private boolean noneHasExited() throws IOException {
    for (Map.Entry<String, Process> daemon : started.entrySet()) {
      if (!daemon.getValue().isAlive()) {
        List<String> lines = log(daemon.getKey()).lines().toList();
        List<String> last = lines.subList(Math.max(0, lines.size() - LINES_QUOTED), lines.size());
        throw new IOException(
            "the " + daemon.getKey() + " has exited:\n" + String.join("\n", last));
      }
    }
    return true;
  }

  /** Those whose names start so. Forgets the ones that have died. */
  List<Daemon> running(String prefix) throws IOException {
    List<Daemon> alive = new ArrayList<>();
    File[] records =
        directory
            .toFile()
            .listFiles((in, name) -> name.startsWith(prefix) && name.endsWith(RECORD));
    for (File record : records == null ? new File[0] : records) {
      Matcher fields =
          Pattern.compile("(\\d{1,18}) (\\S+)\n").matcher(Files.readString(record.toPath()));
      Daemon daemon =
          fields.matches()
              ? new Daemon(record.toPath(), Long.parseLong(fields.group(1)), fields.group(2))
              : null;
      if (daemon != null && daemon.process().isPresent()) {
        alive.add(daemon);
      } else {
        Files.deleteIfExists(record.toPath());
      }
    }
    return alive;
  }

  /** Tells them to exit, kills those that do not, and returns how many there were. */
  int stop(String prefix) throws IOException, InterruptedException {
    List<Daemon> daemons = running(prefix);
    daemons.forEach(daemon -> daemon.process().ifPresent(ProcessHandle::destroy));
    if (!comesTrue(() -> running(prefix).isEmpty(), TIME_TO_STOP)) {
      daemons.forEach(daemon -> daemon.process().ifPresent(ProcessHandle::destroyForcibly));
      if (!comesTrue(() -> running(prefix).isEmpty(), TIME_TO_STOP)) {
        throw new IOException("cannot stop the daemons that are named in " + directory);
      }
    }
    return daemons.size();
  }

  private static boolean comesTrue(Condition condition, Duration limit)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (!condition.holds()) {
      if (System.nanoTime() - start > limit.toNanos()) {
        return false;
      }
      Thread.sleep(POLL_MILLIS);
    }
    return true;
  }

  private Path logFile(String name) {
    return directory.resolve(name + ".log");
  }
}
