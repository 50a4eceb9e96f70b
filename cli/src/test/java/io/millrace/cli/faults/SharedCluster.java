package io.millrace.cli.faults;

import static com.google.common.collect.MoreCollectors.onlyElement;

import io.millrace.cli.RealDaemons;
import io.millrace.cli.RealDaemons.Daemon;
import io.millrace.cli.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.rules.TemporaryFolder;

/** A jobtracker and two one-slot tasktrackers, which run from the first use of it to the last. */
@SuppressWarnings("NullAway.Init") // The rule sets its fields.
final class SharedCluster extends TemporaryFolder {
  static final SharedCluster INSTANCE = new SharedCluster();

  private static final int WORKERS = 2;

  RealDaemons daemons;
  Daemon jobTracker;
  final List<Worker> workers = new ArrayList<>();
  private int users;

  /** A tasktracker and its local directory. */
  record Worker(Daemon daemon, Path scratch) {
    int joins() {
      return (int) daemon.log().lines().filter(line -> line.contains("Joined the")).count();
    }
  }

  /** What happens while a daemon is away. */
  interface Meanwhile {
    void run() throws Exception;
  }

  private SharedCluster() {}

  @Override
  protected void before() throws Throwable {
    if (users++ == 0) {
      super.before();
      daemons =
          new RealDaemons(
              Terminal.CHECKOUT,
              getRoot().toPath(),
              "-Xmx128m -XX:TieredStopAtLevel=1",
              "-Dmillrace.timeout=3s",
              // So that pages reach the disk, where a test can harm them.
              "-Dmillrace.memory=256k");
      jobTracker = daemons.startJobTracker();
    }
  }

  @Override
  protected void after() {
    if (--users == 0) {
      daemons.close();
      workers.clear();
      super.after();
    }
  }

  /** Replaces the tasktrackers that were killed. */
  void makeWhole() throws IOException, InterruptedException {
    while (workers.size() < WORKERS) {
      Path scratch = newFolder().toPath();
      Daemon daemon = daemons.startTaskTracker("-Dmapreduce.cluster.local.dir=" + scratch);
      workers.add(new Worker(daemon, scratch));
    }
    for (Worker worker : workers) {
      worker.daemon.awaitJoin(1);
    }
  }

  Worker worker(long pid) {
    return workers.stream().filter(worker -> worker.daemon.pid() == pid).collect(onlyElement());
  }

  /** As {@code kill -9}. The rest of the test has one slot. */
  void kill(long pid) throws InterruptedException {
    Worker victim = worker(pid);
    workers.remove(victim);
    victim.daemon.kill();
    awaitLoss(victim);
  }

  /** Stops a tasktracker until it is given up and more has happened, and waits for its return. */
  void suspend(long pid, Meanwhile meanwhile) throws Exception {
    Worker zombie = worker(pid);
    int joins = zombie.joins();
    zombie.daemon.suspend();
    workers.remove(zombie);
    try {
      awaitLoss(zombie);
      meanwhile.run();
    } finally {
      workers.add(zombie);
      zombie.daemon.resume();
    }
    zombie.daemon.awaitJoin(joins + 1);
  }

  private void awaitLoss(Worker worker) throws InterruptedException {
    jobTracker.awaitLog(worker.daemon.awaitJoin(worker.joins()) + " is gone", 1);
  }

  /** Kills the jobtracker, starts another, and waits for the tasktrackers to join that. */
  void restartJobTracker(Meanwhile meanwhile) throws Exception {
    List<Integer> joins = workers.stream().map(Worker::joins).toList();
    jobTracker.kill();
    try {
      meanwhile.run();
    } finally {
      jobTracker = daemons.startJobTracker();
    }
    for (int i = 0; i < workers.size(); i++) {
      workers.get(i).daemon.awaitJoin(joins.get(i) + 1);
    }
  }
}
