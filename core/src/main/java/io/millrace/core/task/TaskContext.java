package io.millrace.core.task;

import io.millrace.core.graph.JobResource;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Payload;
import io.millrace.core.tracker.AttemptId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.Credentials;

/** What a tasktracker gives one attempt. All that it hands out is taken back when that ends. */
public interface TaskContext {
  AttemptId attempt();

  JobSpec job();

  /** The payload of the program that runs. */
  Payload programPayload();

  /** The payload of this task's own input. */
  Payload taskPayload();

  /** The job's configuration, shared by its attempts: copy it before changing it. */
  Configuration configuration();

  /** Names the attempt's own copy, for the parts of Hadoop that keep a configuration statically. */
  void adopt(Configuration own);

  Credentials credentials();

  /** Finds the user's classes. Also the thread's context class loader. */
  ClassLoader classLoader();

  /** A private local directory for this attempt. It exists only once someone makes it. */
  Path directory();

  /** A local directory that the job's attempts on this tasktracker share. */
  Path jobDirectory();

  /** Where the job's resources lie on this machine, in the order declared. */
  Map<JobResource, Path> resources();

  TaskMemory memory();

  IdleCores idleCores();

  Pulse pulse();

  /** Names who answers for the attempt's progress from now on. */
  void observe(TaskObserver observer);

  /** The sink of an edge out of this stage. Call once for each edge. */
  PageSink output(int edge) throws IOException;

  /** This task's partition of an edge into this stage. Call once for each edge. */
  PageSource input(int edge);

  /**
   * Waits until this attempt alone may publish the task's output.
   *
   * @throws AttemptStoppedException if it never may
   */
  void awaitCommitPermission();
}
