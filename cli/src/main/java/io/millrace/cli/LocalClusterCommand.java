package io.millrace.cli;

import static java.util.Objects.requireNonNull;

import io.millrace.cluster.Cluster;
import io.millrace.cluster.standalone.JobTrackerDaemon;
import io.millrace.cluster.wire.Secret;
import io.millrace.core.settings.Settings;
import io.millrace.core.tracker.JobTracker;
import io.millrace.core.tracker.Worker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Starts, shows and stops a jobtracker and some tasktrackers on this machine. */
final class LocalClusterCommand extends ClusterCommand {
  private static final int DEFAULT_WORKERS = 2;
  private static final String JOBTRACKER = "jobtracker";
  private static final String TASKTRACKER = "tasktracker";

  @Override
  public String name() {
    return "cluster";
  }

  @Override
  public String arguments() {
    return "start [N]|status|stop";
  }

  @Override
  public String summary() {
    return "Try a cluster of N workers on this machine";
  }

  @Override
  void run(ClusterOptions options) throws CommandException, IOException, InterruptedException {
    String action = String.join(" ", options.words());
    if (action.matches("start( [1-9]\\d?)?")) {
      List<String> words = options.words();
      start(options, words.size() > 1 ? Integer.parseInt(words.get(1)) : DEFAULT_WORKERS);
    } else if (action.equals("status")) {
      status(options);
    } else if (action.equals("stop")) {
      int stopped = stop(new BackgroundDaemons(options.home()));
      System.out.println(
          stopped == 0 ? "No cluster was running" : "Stopped " + stopped + " daemons");
    } else {
      throw CommandException.usage(this);
    }
  }

  private static void start(ClusterOptions options, int workers)
      throws IOException, InterruptedException {
    var unused = Secret.provideInHome(options.home());
    BackgroundDaemons daemons = new BackgroundDaemons(options.home());
    if (!daemons.running("").isEmpty()) {
      throw new IOException(
          "a cluster is running in " + options.home() + "; millrace cluster stop ends it");
    }
    Configuration conf = options.conf();
    try {
      daemons.start(JOBTRACKER, JOBTRACKER, options.options(), workers + 1);
      daemons.await(() -> daemons.log(JOBTRACKER).contains("The jobtracker listens"));
      String address = requireNonNull(JobTrackerDaemon.addressIn(options.home()));
      conf.set(Settings.JOBTRACKER.key(), address);

      List<String> arguments = new ArrayList<>(options.options());
      arguments.add("-D" + Settings.JOBTRACKER.key() + "=" + address);
      if (conf.get(Settings.SLOTS.key()) == null) {
        arguments.add(
            "-D" + Settings.SLOTS.key() + "=" + Math.max(1, Settings.SLOTS.get(conf) / workers));
      }
      for (int i = 1; i <= workers; i++) {
        daemons.start(TASKTRACKER + i, TASKTRACKER, arguments, workers + 1);
      }
      daemons.await(() -> Cluster.of(conf).jobTracker().workers().size() >= workers);
    } catch (IOException | InterruptedException | RuntimeException e) {
      stop(daemons);
      throw e;
    }
    status(options);
    System.out.println("Logs are in " + daemons.directory);
    System.out.println("Run jobs with -Dmillrace.jobtracker=" + Settings.JOBTRACKER.get(conf));
  }

  private static void status(ClusterOptions options) throws IOException, InterruptedException {
    Configuration conf = options.withJobTracker();
    JobTracker tracker = Cluster.of(conf).jobTracker();
    List<Worker> workers = tracker.workers();
    System.out.printf(
        "Jobtracker %s: %d tasktrackers, %d slots, %d running jobs%n",
        Settings.JOBTRACKER.get(conf),
        workers.size(),
        workers.stream().mapToInt(Worker::slots).sum(),
        tracker.jobs().stream().filter(job -> !job.hasEnded()).count());
    for (Worker worker : workers) {
      System.out.printf(
          "  %s  host %s  rack %s  slots %d%n",
          worker.id(), worker.host(), worker.rack(), worker.slots());
    }
  }

  /** The jobtracker goes first, or it would keep the workers until its jobs can spare them. */
  private static int stop(BackgroundDaemons daemons) throws IOException, InterruptedException {
    return daemons.stop(JOBTRACKER) + daemons.stop(TASKTRACKER);
  }
}
