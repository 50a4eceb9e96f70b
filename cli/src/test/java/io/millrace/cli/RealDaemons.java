package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.cluster.Cluster;
import io.millrace.cluster.standalone.JobTrackerDaemon;
import io.millrace.cluster.wire.Daemons;
import io.millrace.core.tracker.JobTracker;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;

/**
 * A cluster of real processes on loopback, started through {@code bin/millrace}, for a test to
 * kill, suspend and restart. Each daemon has a working directory of its own and a log there.
 */
public final class RealDaemons implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Path launcher;
  private final Path directory;
  private final String jvmFlags;
  private final List<String> options;
  private final List<Daemon> started = new CopyOnWriteArrayList<>();
  private final Thread lastResort = new Thread(this::killAll);
  private String address = "127.0.0.1:0";

  /** One process. It may be used from any thread. */
  public static final class Daemon {
    private final Process process;
    private final Path log;
    private final List<String> lines = new ArrayList<>();
    private boolean silent;

    private Daemon(Process process, Path log) {
      this.process = process;
      this.log = log;
      Daemons.start("log of " + process.pid(), this::keepLog);
    }

    public long pid() {
      return process.pid();
    }

    public synchronized String log() {
      return String.join("\n", lines);
    }

    /** Waits until it has logged this many lines with the text, and returns the last of them. */
    public synchronized String awaitLog(String text, int count) throws InterruptedException {
      long deadline = System.nanoTime() + PATIENCE.toNanos();
      while (true) {
        List<String> found = lines.stream().filter(line -> line.contains(text)).toList();
        if (found.size() >= count) {
          return found.get(count - 1);
        } else if (silent || System.nanoTime() > deadline) {
          throw new AssertionError("The daemon never logged '" + text + "':\n" + log());
        }
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    }

    /** Waits until a tasktracker has joined this many times, and returns its id of that time. */
    public String awaitJoin(int count) throws InterruptedException {
      String line = awaitLog("Joined the jobtracker", count);
      return line.substring(line.lastIndexOf(' ') + 1);
    }

    /** As {@code kill -9}. Returns once it is gone. */
    public void kill() throws InterruptedException {
      process.toHandle().destroyForcibly();
      process.waitFor();
    }

    /** Sends SIGTERM, and does not wait. */
    public void terminate() {
      process.toHandle().destroy();
    }

    public int awaitExit() throws InterruptedException {
      if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
        throw new AssertionError("The daemon does not exit:\n" + log());
      }
      return process.exitValue();
    }

    public void suspend() throws IOException, InterruptedException {
      signal("STOP");
    }

    public void resume() throws IOException, InterruptedException {
      signal("CONT");
    }

    private void signal(String name) throws IOException, InterruptedException {
      if (!process.isAlive()
          || new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid()).start().waitFor() != 0) {
        throw new IOException("Cannot send " + name + " to " + pid() + ":\n" + log());
      }
    }

    private void keepLog() {
      try (BufferedReader output = process.inputReader(UTF_8);
          PrintStream file = new PrintStream(log.toFile(), UTF_8)) {
        for (String line; (line = output.readLine()) != null; ) {
          file.println(line);
          synchronized (this) {
            lines.add(line);
            notifyAll();
          }
        }
      } catch (IOException closedAtExit) {
        // Whoever waits for a line is told below.
      }
      synchronized (this) {
        silent = true;
        notifyAll();
      }
    }
  }

  /**
   * Starts nothing yet.
   *
   * @param jvmFlags for every daemon, such as its heap
   * @param options for every daemon, each as {@code -Dk=v}
   */
  public RealDaemons(Path checkout, Path directory, String jvmFlags, String... options) {
    launcher = checkout.resolve("bin/millrace");
    this.directory = directory;
    this.jvmFlags = jvmFlags;
    this.options = List.of(options);
    Runtime.getRuntime().addShutdownHook(lastResort);
  }

  /** Returns once it listens: on a free port the first time, and then on the same one. */
  public Daemon startJobTracker(String... more) throws IOException, InterruptedException {
    Daemon daemon = start("jobtracker", more);
    daemon.awaitLog("The jobtracker listens", 1);
    address = requireNonNull(JobTrackerDaemon.addressIn(home()));
    return daemon;
  }

  /** Returns at once. It has one slot unless told otherwise. */
  public Daemon startTaskTracker(String... more) throws IOException {
    return start("tasktracker", more);
  }

  public Path home() {
    return directory.resolve("home");
  }

  /** Where all tasktrackers keep their scratch directories. */
  public Path scratch() {
    return directory.resolve("scratch");
  }

  /** What a command line needs to reach the cluster. */
  public List<String> clientOptions() {
    return List.of("-Dmillrace.jobtracker=" + address, "-Dmillrace.home=" + home());
  }

  /** The same for a client in this process. */
  public Configuration clientConfiguration() {
    Configuration conf = new Configuration();
    conf.set("mapreduce.framework.name", "millrace");
    conf.set("millrace.jobtracker", address);
    conf.set("millrace.home", home().toString());
    return conf;
  }

  public JobTracker tracker() {
    return Cluster.of(clientConfiguration()).jobTracker();
  }

  /** Kills all that still run. */
  @Override
  public void close() {
    killAll();
    Runtime.getRuntime().removeShutdownHook(lastResort);
  }

  private synchronized Daemon start(String role, String... more) throws IOException {
    Path own = Files.createDirectories(directory.resolve(role + "-" + started.size()));
    List<String> line = new ArrayList<>(List.of(launcher.toString(), role, "-Dmillrace.slots=1"));
    line.addAll(clientOptions());
    line.addAll(options);
    line.addAll(List.of(more));
    ProcessBuilder builder = new ProcessBuilder(line).directory(own.toFile());
    builder.environment().keySet().removeIf(name -> name.matches("HADOOP_.*|.*JAVA.*_OPTIONS"));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("HADOOP_OPTS", jvmFlags + " -Djava.io.tmpdir=" + scratch());
    Daemon daemon = new Daemon(builder.redirectErrorStream(true).start(), own.resolve("log"));
    started.add(daemon);
    return daemon;
  }

  private void killAll() {
    started.forEach(daemon -> daemon.process.destroyForcibly().onExit().join());
  }
}
