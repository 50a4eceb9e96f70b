package io.millrace.cluster;

import io.millrace.core.settings.Settings;
import io.millrace.core.tracker.Worker;
import io.millrace.jobtracker.JobTrackerService;
import io.millrace.tasktracker.TaskTracker;
import io.millrace.tasktracker.memory.MemoryBudget;
import java.nio.file.Path;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.net.NetworkTopology;

/** A tasktracker in the jobtracker's process, connected to it by plain calls. */
final class EmbeddedWorker implements AutoCloseable {
  private final JobTrackerService jobTracker;
  private final String id;
  private final int slots;
  private final long memory;
  private final Path scratch;
  private final TaskTracker taskTracker;

  EmbeddedWorker(
      JobTrackerService jobTracker,
      String id,
      Configuration conf,
      Path scratch,
      Function<String, ClassLoader> driverLoaders) {
    this.jobTracker = jobTracker;
    this.id = id;
    this.scratch = scratch;
    slots = Settings.SLOTS.get(conf);
    memory = Settings.MEMORY.get(conf);
    taskTracker =
        new TaskTracker(
            new MemoryBudget(memory, slots),
            scratch,
            driverLoaders,
            report -> jobTracker.report(id, report));
    jobTracker.register(
        new Worker(id, "localhost", NetworkTopology.DEFAULT_RACK, slots, "", null),
        taskTracker::obey);
  }

  boolean suits(Configuration conf, Path wantedScratch) {
    // The maximum heap, and with it the default budget, drifts under some collectors.
    return slots == Settings.SLOTS.get(conf)
        && Math.abs(memory - Settings.MEMORY.get(conf)) <= memory / 8
        && scratch.equals(wantedScratch);
  }

  @Override
  public void close() {
    jobTracker.workerLost(id, "replaced by one with other settings");
    taskTracker.close();
  }
}
