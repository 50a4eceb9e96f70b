package io.millrace.benchmarks.chaos;

import io.millrace.benchmarks.LoopbackHdfs;
import io.millrace.cli.RealDaemons;
import io.millrace.cli.RealDaemons.Daemon;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Starts the daemons, and breaks and mends one process at a time. */
final class Saboteur {
  /** Suspensions last for about this long, so some are noticed as a loss and some are not. */
  static final Duration TIMEOUT = Duration.ofSeconds(3);

  static final int WORKERS = 3;

  enum Fault {
    KILL_WORKER("worker killed", 3),
    SUSPEND_WORKER("worker suspended", 2),
    KILL_JOBTRACKER("jobtracker killed", 2),
    SUSPEND_JOBTRACKER("jobtracker suspended", 1),
    STOP_DATA_NODE("data node stopped", 1);

    final String words;
    private final int share;

    Fault(String words, int share) {
      this.words = words;
      this.share = share;
    }
  }

  private final RealDaemons daemons;
  private final LoopbackHdfs hdfs;
  private final Random random;
  private final List<Daemon> workers = new ArrayList<>();
  private final List<Fault> deck = new ArrayList<>();
  private Daemon jobTracker;

  Saboteur(RealDaemons daemons, LoopbackHdfs hdfs, Random random)
      throws IOException, InterruptedException {
    this.daemons = daemons;
    this.hdfs = hdfs;
    this.random = random;
    jobTracker = daemons.startJobTracker();
    for (int i = 0; i < WORKERS; i++) {
      workers.add(daemons.startTaskTracker());
    }
    for (Daemon worker : workers) {
      worker.awaitJoin(1);
    }
  }

  /** Deals from a shuffled deck, so that every kind comes soon. */
  Fault next() {
    if (deck.isEmpty()) {
      for (Fault fault : Fault.values()) {
        deck.addAll(Collections.nCopies(fault.share, fault));
      }
      Collections.shuffle(deck, random);
    }
    return deck.remove(0);
  }

  /** Returns once the victim, or its successor, is back. */
  void inflict(Fault fault) throws IOException, InterruptedException {
    int victim = random.nextInt(WORKERS);
    switch (fault) {
      case KILL_WORKER -> {
        workers.get(victim).kill();
        workers.set(victim, daemons.startTaskTracker());
        workers.get(victim).awaitJoin(1);
      }
      case SUSPEND_WORKER -> suspend(workers.get(victim));
      case KILL_JOBTRACKER -> {
        jobTracker.kill();
        jobTracker = daemons.startJobTracker();
      }
      case SUSPEND_JOBTRACKER -> suspend(jobTracker);
      case STOP_DATA_NODE -> {
        // A restarted node is listed last. Blocks written meanwhile have a replica only elsewhere.
        var stopped = hdfs.cluster.stopDataNode(hdfs.cluster.getDataNodes().size() - 1);
        waitOutage();
        hdfs.cluster.restartDataNode(stopped, true);
      }
    }
  }

  private void suspend(Daemon daemon) throws IOException, InterruptedException {
    daemon.suspend();
    waitOutage();
    daemon.resume();
  }

  private void waitOutage() throws InterruptedException {
    Thread.sleep(Math.round(TIMEOUT.toMillis() * random.nextDouble(0.3, 1.7)));
  }
}
