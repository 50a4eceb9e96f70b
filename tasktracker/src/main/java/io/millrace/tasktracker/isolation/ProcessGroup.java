package io.millrace.tasktracker.isolation;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A process and all that it starts, none of which outlives this object or this JVM. A watchdog
 * shell kills them when its input ends, as it does however the JVM dies. Without {@code setsid} the
 * watchdog knows only the first process, and {@link #close} only those whose parents live.
 */
public final class ProcessGroup implements AutoCloseable {
  private static final @Nullable String SETSID = findSetsid();
  private static final int SECONDS_TO_DIE = 5;
  private static final String WATCHDOG =
      "trap '' HUP INT TERM; read -r spare || kill -s KILL -- -$0 $0";

  private final Process leader;
  private final Process watchdog;
  private boolean closed;

  private ProcessGroup(Process leader, Process watchdog) {
    this.leader = leader;
    this.watchdog = watchdog;
  }

  /** Starts the builder's command in a session of its own, out of reach of the terminal. */
  public static ProcessGroup start(ProcessBuilder builder) throws IOException {
    List<String> command = builder.command();
    Process leader;
    try {
      // A program that cannot run must fail here, and not as an exit status of setsid.
      leader = (isProgram(command.get(0)) ? builder.command(detached(command)) : builder).start();
    } finally {
      builder.command(command);
    }
    try {
      return new ProcessGroup(
          leader,
          new ProcessBuilder(detached(List.of("/bin/sh", "-c", WATCHDOG, "" + leader.pid())))
              .redirectOutput(Redirect.DISCARD)
              .redirectError(Redirect.DISCARD)
              .start());
    } catch (IOException e) {
      leader.destroyForcibly();
      throw e;
    }
  }

  public Process leader() {
    return leader;
  }

  /** Kills what is left of the group. What the leader has written can still be read. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    if (SETSID == null) {
      leader.descendants().forEach(ProcessHandle::destroyForcibly);
    }
    try (OutputStream order = watchdog.getOutputStream()) {
      // The system gives the number to a stranger only once the group is empty.
      if (ProcessHandle.of(leader.pid())
          .filter(now -> !now.equals(leader.toHandle()))
          .isPresent()) {
        order.write('\n');
      }
    } catch (IOException watchdogIsGone) {
      leader.descendants().forEach(ProcessHandle::destroyForcibly);
    }
    awaitExit(watchdog);
    leader.toHandle().destroyForcibly();
    awaitExit(leader);
  }

  private static void awaitExit(Process process) {
    boolean interrupted = Thread.interrupted();
    try {
      process.waitFor(SECONDS_TO_DIE, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private static List<String> detached(List<String> command) {
    List<String> whole = new ArrayList<>(command);
    if (SETSID != null) {
      whole.add(0, SETSID);
    }
    return whole;
  }

  private static boolean isProgram(String path) {
    File file = new File(path);
    return file.isAbsolute() && file.isFile() && file.canExecute();
  }

  private static @Nullable String findSetsid() {
    for (String path : List.of("/usr/bin/setsid", "/bin/setsid")) {
      if (isProgram(path)) {
        return path;
      }
    }
    return null;
  }
}
