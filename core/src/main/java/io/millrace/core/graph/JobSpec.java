package io.millrace.core.graph;

import java.util.List;

/**
 * A job as submitted.
 *
 * @param id unique among all jobs, and usable as a file name
 * @param lifecycle names a {@code JobLifecycle}
 * @param outputs qualified directories that no other live job may write
 * @param maxRunningAttempts how many of the job's attempts may run at once
 * @param growing whether the client adds stages to {@code graph}, until it seals the job
 */
public record JobSpec(
    String id,
    String name,
    StageGraph graph,
    Program lifecycle,
    Environment environment,
    List<String> outputs,
    int maxRunningAttempts,
    boolean growing) {
  public JobSpec {
    outputs = List.copyOf(outputs);
  }

  /** The same job, fitted to the place where it runs. */
  public JobSpec with(StageGraph otherGraph, Environment otherEnvironment) {
    return new JobSpec(
        id, name, otherGraph, lifecycle, otherEnvironment, outputs, maxRunningAttempts, growing);
  }
}
