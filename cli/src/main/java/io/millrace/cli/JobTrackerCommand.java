package io.millrace.cli;

import io.millrace.cluster.standalone.JobTrackerDaemon;
import java.io.IOException;
import java.time.Duration;

/** Runs a jobtracker until the process is told to exit. */
final class JobTrackerCommand extends ClusterCommand {
  @Override
  public String name() {
    return "jobtracker";
  }

  @Override
  public String arguments() {
    return "[-Dk=v...]";
  }

  @Override
  public String summary() {
    return "Run a cluster's scheduler at millrace.jobtracker";
  }

  @Override
  void run(ClusterOptions options) throws CommandException, IOException, InterruptedException {
    if (!options.words().isEmpty()) {
      throw CommandException.usage(this);
    }
    JobTrackerDaemon daemon = JobTrackerDaemon.start(options.conf());
    onExit(daemon::close, Duration.ofSeconds(30));
    Thread.currentThread().join();
  }
}
