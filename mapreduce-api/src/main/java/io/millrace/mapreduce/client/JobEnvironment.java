package io.millrace.mapreduce.client;

import io.millrace.cluster.Cluster;
import io.millrace.cluster.Driver;
import io.millrace.cluster.ExchangeLocation;
import io.millrace.core.bytes.ByteSink;
import io.millrace.core.graph.Environment;
import io.millrace.core.graph.Isolation;
import io.millrace.core.graph.JobResource;
import io.millrace.core.graph.Payload;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobSubmissionFiles;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.security.Credentials;
import org.jspecify.annotations.Nullable;

/** Works out what a staged job's tasks need around them. */
final class JobEnvironment {
  private JobEnvironment() {}

  /**
   * Describes the job that Hadoop's client has staged in a local directory.
   *
   * @param originalJar the job jar before it was staged, if it is known
   */
  static Environment of(
      JobConf conf, Path staged, Credentials credentials, @Nullable String originalJar)
      throws IOException {
    List<String> driverClassPath = Cluster.of(conf).driverClassPath(conf);
    // Tasks use the driver's own copy if there is one, so that its classes stay compiled.
    boolean driverHasJar =
        originalJar != null && driverClassPath.contains(Driver.absolute(originalJar));
    List<JobResource> resources = new ArrayList<>(CacheEntries.of(conf));
    if (conf.getJar() != null && !driverHasJar) {
      resources.add(0, jobJar(conf, staged, true));
    }
    Isolation isolation = IsolationChoice.of(conf, resources, driverClassPath, local(staged));
    if (conf.getJar() != null && driverHasJar && isolation == Isolation.PROCESS) {
      resources.add(0, jobJar(conf, staged, false));
    }
    ByteSink tokens = new ByteSink(256);
    credentials.write(tokens);
    return new Environment(
        conf.getUser(),
        Payload.of(Files.readAllBytes(local(JobSubmissionFiles.getJobConfPath(staged)))),
        Payload.of(Arrays.copyOf(tokens.array(), tokens.length())),
        isolation,
        resources,
        isolation == Isolation.SHARED ? List.of() : driverClassPath,
        conf.getBoolean(MRJobConfig.MAPREDUCE_JOB_USER_CLASSPATH_FIRST, false)
            || conf.getBoolean(MRJobConfig.MAPREDUCE_JOB_CLASSLOADER, false),
        ExchangeLocation.of(conf, conf.getUser(), staged.getName()));
  }

  private static JobResource jobJar(JobConf conf, Path staged, boolean onClassPath)
      throws IOException {
    Path jar = new Path(conf.getJar());
    Path qualified =
        jar.toUri().getScheme() == null ? staged.getFileSystem(conf).makeQualified(jar) : jar;
    return new JobResource(
        qualified.toUri().toString(), MRJobConfig.JOB_JAR, JobResource.Kind.JOB_JAR, onClassPath);
  }

  static java.nio.file.Path local(Path staged) {
    return java.nio.file.Path.of(staged.toUri().getPath());
  }
}
