package io.millrace.tasktracker.isolation;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntConsumer;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives each attempt of one slot the job's classes with untouched statics, as a new JVM would.
 * Where the last attempt changed none, the next gets the same loader and its compiled code.
 *
 * <p>An attempt is {@link #acquire}, {@link #configure}, the work, and then {@link #release} or
 * {@link #discard}. It should run on a thread of its own, with the loader as its context loader:
 * the thread-locals of a longer-lived thread would keep the job's classes loaded.
 */
public final class SlotLoader implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SlotLoader.class);

  /** Receives the exit of one attempt, so that a late one cannot be taken for its successor's. */
  private final class Exit implements IntConsumer {
    private volatile OptionalInt status = OptionalInt.empty();

    @Override
    public void accept(int value) {
      synchronized (this) {
        if (status.isPresent()) {
          return;
        }
        status = OptionalInt.of(value);
      }
      IntConsumer current = listener;
      if (current != null && equals(exit)) {
        current.accept(value);
      }
    }
  }

  private volatile Exit exit = new Exit();
  private volatile @Nullable IntConsumer listener;
  private @Nullable TaskClassLoader loader;
  private @Nullable JobClassPath inUse;
  private @Nullable Thread lastRunner;
  private String lastJob = "";

  /**
   * Begins an attempt.
   *
   * @param classPath all of the user's jars and directories in order, including those that the
   *     JVM's class path has too; missing ones are skipped
   * @param userClassesFirst whether they win over the libraries that come with Hadoop
   * @param fastPaths whether the classes' calls of Hadoop's methods may go to twins
   */
  public synchronized ClassLoader acquire(
      String job, List<Path> classPath, boolean userClassesFirst, boolean fastPaths) {
    if (inUse != null) {
      throw new IllegalStateException(
          "An attempt of " + lastJob + " still holds this slot's loader");
    }
    Registries.bindServices();
    JobClassPath classes = JobClassPath.open(classPath, userClassesFirst);
    inUse = classes;
    AttemptSerializations.attemptBegan();
    if (loader != null) {
      Optional<String> obstacle =
          loader.whyNotReusable(classes, fastPaths, job.equals(lastJob), lastRunner);
      if (obstacle.isPresent()) {
        LOG.debug("A new class loader for {}: {}", job, obstacle.get());
        closeLoader();
      }
    }
    TaskClassLoader current = loader != null ? loader : new TaskClassLoader(classes, fastPaths);
    loader = current;
    lastJob = job;
    exit = new Exit();
    current.beginAttempt(exit);
    return current;
  }

  /** Gives the attempt's configuration to the parts of Hadoop that would keep another task's. */
  public synchronized void configure(Configuration attempt) {
    if (loader == null || inUse == null) {
      throw new IllegalStateException("No attempt holds this slot's loader");
    }
    loader.configure(attempt);
    AttemptSerializations.configured(attempt);
  }

  /** Names who runs the commands that Hadoop Streaming starts during this attempt. */
  public synchronized void setCommands(StreamingCommands commands) {
    Objects.requireNonNull(loader, "No attempt holds this slot's loader").setCommands(commands);
  }

  /** Ends an attempt whose thread has left the job's code. Does nothing if none is open. */
  public synchronized void release() {
    if (inUse == null || loader == null) {
      return;
    }
    lastRunner = Thread.currentThread();
    loader.endAttempt();
    if (loader.statics().isSpoiled()
        || Registries.comparesSharedKeys(loader)
        || ShutdownHooks.mayHaveHadoopHooks(loader)) {
      closeLoader();
    }
    endUse();
  }

  /** Ends an attempt whose thread may still run. It keeps the loader; no other attempt gets it. */
  public synchronized void discard() {
    closeLoader();
    endUse();
  }

  /** The status with which the latest attempt first tried to end the JVM, from any thread. */
  public OptionalInt exitStatus() {
    return exit.status;
  }

  /** Sets who is told of an attempt's first exit, on the exiting thread, before it unwinds. */
  public void onExit(IntConsumer listener) {
    this.listener = listener;
  }

  @Override
  public void close() {
    discard();
  }

  private void closeLoader() {
    TaskClassLoader closing = loader;
    loader = null;
    lastRunner = null;
    if (closing != null) {
      closing.close();
    }
  }

  private void endUse() {
    JobClassPath classes = inUse;
    inUse = null;
    if (classes != null) {
      AttemptSerializations.attemptEnded();
      classes.release();
    }
  }
}
