package io.millrace.core.task;

import io.millrace.core.graph.JobResource;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Payload;
import io.millrace.core.graph.Program;
import io.millrace.core.tracker.AttemptId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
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

  /** The sink of one of this stage's outputs. Call once for each output. */
  PageSink output(int output) throws IOException;

  /**
   * One partition of this task's slice of an edge, from its start. Any number of sources may be
   * read side by side or abandoned, by one thread at a time.
   */
  PageSource input(int edge, int partition);

  /**
   * Sets what the client of a growing job gets for this task, or else the job's commit. The
   * jobtracker keeps it in memory.
   */
  void setResult(Payload result);

  /** For a lifecycle step of a growing job: the programs of the stages that its client holds. */
  List<Program> heldPrograms();

  /**
   * The numbers of this task's earlier attempts that had permission to commit. They may still run,
   * cut off from the jobtracker, so an attempt aborts them before it asks for permission itself.
   */
  List<Integer> formerCommitters();

  /**
   * Waits until this attempt alone may publish the task's output.
   *
   * @param replaceable whether a later attempt can take that back. If not, the job fails should the
   *     task's input change afterwards
   * @throws AttemptStoppedException if it never may
   */
  void awaitCommitPermission(boolean replaceable);
}
