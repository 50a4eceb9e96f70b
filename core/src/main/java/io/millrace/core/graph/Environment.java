package io.millrace.core.graph;

import java.util.List;

/**
 * What a job's tasks find around them.
 *
 * @param user the name they run under
 * @param configuration a Hadoop configuration as XML, read over Hadoop's defaults
 * @param credentials Hadoop {@code Credentials} as a Writable, or empty
 * @param driverClassPath the user's own entries of the driver's class path, as local paths
 * @param userClassesFirst whether the user's classes win over Hadoop's libraries
 * @param exchangeDirectory the Hadoop path under which materialized edges keep their files
 */
public record Environment(
    String user,
    Payload configuration,
    Payload credentials,
    Isolation isolation,
    List<JobResource> resources,
    List<String> driverClassPath,
    boolean userClassesFirst,
    String exchangeDirectory) {
  public Environment {
    resources = List.copyOf(resources);
    driverClassPath = List.copyOf(driverClassPath);
  }

  public Environment withResources(List<JobResource> others) {
    return with(isolation, others, driverClassPath);
  }

  public Environment withDriverClassPath(List<String> entries) {
    return with(isolation, resources, entries);
  }

  public Environment withIsolation(Isolation other) {
    return with(other, resources, driverClassPath);
  }

  private Environment with(Isolation kind, List<JobResource> files, List<String> classPath) {
    return new Environment(
        user,
        configuration,
        credentials,
        kind,
        files,
        classPath,
        userClassesFirst,
        exchangeDirectory);
  }
}
