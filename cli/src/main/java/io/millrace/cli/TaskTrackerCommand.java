package io.millrace.cli;

import io.millrace.cluster.worker.TaskOutput;
import io.millrace.cluster.worker.TaskTrackerDaemon;
import java.io.IOException;
import java.time.Duration;
import org.apache.hadoop.security.UserGroupInformation;

/** Runs a tasktracker until the process is told to exit, or its jobtracker refuses it. */
final class TaskTrackerCommand extends ClusterCommand {
  @Override
  public String name() {
    return "tasktracker";
  }

  @Override
  public String arguments() {
    return "[-Dk=v...]";
  }

  @Override
  public String summary() {
    return "Run a worker of the cluster at millrace.jobtracker";
  }

  @Override
  void prepare() {
    TaskOutput.install();
  }

  @Override
  void run(ClusterOptions options) throws CommandException, IOException, InterruptedException {
    if (!options.words().isEmpty()) {
      throw CommandException.usage(this);
    }
    UserGroupInformation.setConfiguration(options.conf());
    TaskTrackerDaemon daemon = new TaskTrackerDaemon(options.withJobTracker());
    onExit(daemon::close, Duration.ofDays(1));
    daemon.serve();
  }
}
