package io.millrace.cluster;

import io.millrace.cluster.remote.RemoteCluster;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.settings.Settings;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.JobTracker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Where a driver's jobs run. Safe for many threads. */
public interface Cluster {
  /**
   * The cluster that {@code millrace.jobtracker} names. All callers in a process share it, and it
   * connects on first use.
   *
   * @throws IllegalArgumentException naming the key, if its value is invalid
   */
  static Cluster of(Configuration conf) {
    return isEmbedded(conf) ? EmbeddedCluster.get() : RemoteCluster.of(conf);
  }

  /** Whether jobs run in this process, so that tasks see its classes and its disk. */
  static boolean isEmbedded(Configuration conf) {
    return Settings.JOBTRACKER.get(conf).equals(Settings.EMBEDDED);
  }

  /** For all that concerns a job once it has been submitted here. */
  JobTracker jobTracker();

  /** An id in Hadoop's form that no other job has, whichever process submitted it. */
  String newJobId() throws IOException;

  /**
   * Starts a job. The configuration's class loader is the driver's. Tasks in another process cannot
   * share its classes, so there {@code SHARED} isolation becomes {@code LOADER}.
   */
  JobStatus submit(JobSpec job, Configuration conf) throws IOException, InterruptedException;

  /**
   * Replaces the output directories of a growing job.
   *
   * @throws IOException if another live job has one of them, in this process or another
   */
  void claim(String job, List<String> directories, Configuration conf)
      throws IOException, InterruptedException;

  /** A private local directory, which is removed when the process exits. Tasks may not see it. */
  Path scratch(Configuration conf) throws IOException;

  /** The driver's jars and directories that tasks with a loader of their own need. */
  List<String> driverClassPath(Configuration conf) throws IOException;

  /** How many attempts can run at once, for a planner. At least 1. */
  int slots(Configuration conf) throws IOException;

  /** The bytes that an attempt may use before it spills, on the tasktracker with the least. */
  long slotMemory(Configuration conf) throws IOException;
}
