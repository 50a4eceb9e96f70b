package io.millrace.benchmarks;

import io.millrace.cli.RealDaemons;
import io.millrace.cli.RealDaemons.Daemon;
import io.millrace.core.tracker.JobStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;

/** A jobtracker and two one-slot tasktrackers on loopback, each with half an engine's heap. */
final class TwoWorkers implements AutoCloseable {
  final RealDaemons daemons;
  private final Deque<Daemon> workers = new ArrayDeque<>();

  /** Starts nothing yet. */
  TwoWorkers(Path checkout, Path directory) {
    daemons = new RealDaemons(checkout, directory, "-Xmx" + CommandWords.HEAP_GB * 512 + "m");
  }

  void start() throws IOException, InterruptedException {
    daemons.startJobTracker();
    workers.add(daemons.startTaskTracker());
    workers.add(daemons.startTaskTracker());
    awaitWorkers();
  }

  /**
   * Kills the older worker, starts another at once, and returns when that has joined.
   *
   * @throws IOException if no job was running, so that nothing was lost
   */
  void replaceOne() throws IOException, InterruptedException {
    workers.remove().kill();
    workers.add(daemons.startTaskTracker());
    boolean idle = daemons.tracker().jobs().stream().allMatch(JobStatus::hasEnded);
    awaitWorkers();
    if (idle) {
      throw new IOException("no job was running when the worker was killed");
    }
  }

  private void awaitWorkers() throws InterruptedException {
    for (Daemon worker : workers) {
      worker.awaitJoin(1);
    }
  }

  @Override
  public void close() {
    daemons.close();
  }
}
