package io.millrace.cluster.remote;

import io.millrace.cluster.content.Shipment;
import io.millrace.core.graph.Extension;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Payload;
import io.millrace.core.tracker.JobStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a standalone jobtracker offers besides {@link JobTracker}. Any call may be repeated. */
public interface Gateway extends Shipment.Destination {
  /**
   * What does not change while a jobtracker runs.
   *
   * @param timeout after which a silent tasktracker, or the client of a growing job, is given up
   * @param engineJars the file names of the jars that the daemons have
   */
  record Facts(Duration timeout, List<String> engineJars) {}

  /** The slots of all tasktrackers, and the least memory that one of them has. */
  record Capacity(int slots, long slotMemory) {}

  Facts facts() throws IOException, InterruptedException;

  Capacity capacity() throws IOException, InterruptedException;

  String newJobId() throws IOException, InterruptedException;

  /** Submits a job whose content has been shipped. The same token again gives the same job. */
  JobStatus submit(JobSpec job, long token) throws IOException, InterruptedException;

  /** As {@link JobTracker#extend}, and finds the racks of the new tasks. */
  void extend(String job, Extension more) throws IOException, InterruptedException;

  /** Shows that the client of these growing jobs is alive, and returns those that still run. */
  List<String> renew(List<String> jobs) throws IOException, InterruptedException;

  /** Null for an unknown job. */
  @Nullable String userOf(String job) throws IOException, InterruptedException;

  /** As XML. */
  Payload configurationOf(String job) throws IOException, InterruptedException;

  /** A piece of what the job's tasks have printed; empty at its end. */
  Payload readLog(String job, long offset) throws IOException, InterruptedException;

  // The rest is for tasktrackers.

  String rackOf(String host) throws IOException, InterruptedException;

  /** As {@link ContentStore#read}. */
  Payload readContent(String digest, long offset) throws IOException, InterruptedException;

  /** A repeated call repeats the text. */
  void appendLog(String job, String worker, Payload text) throws IOException, InterruptedException;

  /** The tasktracker wants to exit. Its control connection is refused once it may. */
  void drain(String worker) throws IOException, InterruptedException;

  /** The tasktracker has stopped its attempts, and is about to exit. */
  void leave(String worker) throws IOException, InterruptedException;
}
