package io.millrace.tasktracker.isolation;

import io.millrace.core.settings.Settings;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * The commands that Hadoop Streaming starts for one attempt. Each gets the attempt's working
 * directory whatever the JVM's is, which is why a streaming job needs no JVM of its own.
 */
public final class StreamingCommands implements AutoCloseable {
  // The classes whose calls a slot loader sends here.
  static final String STARTER = "org/apache/hadoop/streaming/PipeMapRed";
  static final String FEEDER = "org/apache/hadoop/streaming/io/TextInputWriter";

  static final NameList CLASSES = new NameList("org/apache/hadoop/streaming/Pipe");

  private static final NameList LIBRARY =
      new NameList("org/apache/hadoop/streaming/ org/apache/hadoop/typedbytes/");

  /** Prepares the attempt's directory, with its links and {@code tmp}, on first use. */
  public interface Directory {
    Path get() throws IOException;
  }

  private final Directory directory;
  private final List<CommandProcess> started = new ArrayList<>();
  private boolean closed;
  private @Nullable String postMortem;

  public StreamingCommands(Directory directory) {
    this.directory = directory;
  }

  /** Leaves out Streaming's own classes, which are known to be safe in a slot loader. */
  static JobClasses hiddenIn(JobClasses classes) {
    return name -> LIBRARY.matches(name) ? null : classes.find(name);
  }

  Path workingDirectory() throws IOException {
    return directory.get();
  }

  synchronized Process start(ProcessBuilder builder) throws IOException {
    if (closed) {
      throw new IOException("The attempt has been stopped");
    }
    Path work = workingDirectory();
    builder.directory(work.toFile());
    builder.environment().put("PWD", work.toString());
    builder.environment().put("TMPDIR", work.resolve("tmp").toString());
    // A combiner is a new command for each partition of each spill.
    for (CommandProcess earlier : List.copyOf(started)) {
      if (earlier.isDone()) {
        earlier.close();
        started.remove(earlier);
      }
    }
    CommandProcess process = new CommandProcess(builder);
    started.add(process);
    return process;
  }

  /** Where a {@code PipeMapRed} wants its command's input written. */
  static DataOutput inputOf(Object pipe) throws ReflectiveOperationException {
    Class<?> type =
        Class.forName(STARTER.replace('/', '.'), false, pipe.getClass().getClassLoader());
    Field command = type.getDeclaredField("sim");
    command.setAccessible(true);
    var conf = (Configuration) type.getMethod("getConfiguration").invoke(pipe);
    // Streaming's own buffer stays empty, and passes on its flush and close.
    return command.get(pipe) instanceof CommandProcess process && Settings.FAST_PATHS.get(conf)
        ? process.getOutputStream()
        : (DataOutput) type.getMethod("getClientOutput").invoke(pipe);
  }

  /** Lines on the command that failed, or else on the latest; empty if there was none. */
  public synchronized String postMortem() {
    if (postMortem != null) {
      return postMortem;
    }
    for (CommandProcess process : started) {
      if (process.hasFailed()) {
        return process.describe();
      }
    }
    return started.isEmpty() ? "" : started.get(started.size() - 1).describe();
  }

  /** Kills the commands without waiting, which frees the threads that are blocked on them. */
  public synchronized void killAll() {
    postMortem = postMortem();
    closed = true;
    if (!started.isEmpty()) {
      Thread killer = new Thread(null, this::close, "millrace command killer", 0, false);
      killer.setDaemon(true);
      killer.start();
    }
  }

  /** Returns once the commands, and all that they started, have been killed. */
  @Override
  public void close() {
    List<CommandProcess> left;
    synchronized (this) {
      closed = true;
      left = List.copyOf(started);
    }
    for (CommandProcess process : left) {
      process.close();
    }
  }
}
