package io.millrace.mapreduce.client;

import io.millrace.cluster.remote.RemoteCluster;
import io.millrace.core.tracker.JobStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobPriority;
import org.jspecify.annotations.Nullable;

/** The jobs of a cluster that Hadoop's client in this process has not submitted. */
final class ForeignJobs {
  private ForeignJobs() {}

  /** Null for a job whose id Hadoop cannot spell, as that of a workflow's fused graph. */
  static org.apache.hadoop.mapreduce.@Nullable JobStatus report(JobStatus job, Configuration conf)
      throws IOException, InterruptedException {
    RemoteCluster cluster = RemoteCluster.at(conf);
    String user = job.id().matches("job_\\d+_\\d+") ? cluster.gateway().userOf(job.id()) : null;
    if (user == null) {
      return null;
    }
    return new HadoopStatus(
        job,
        user,
        JobConf.DEFAULT_QUEUE_NAME,
        JobPriority.DEFAULT,
        () -> configurationFile(cluster, job.id(), conf).toString());
  }

  private static synchronized Path configurationFile(
      RemoteCluster cluster, String job, Configuration conf) {
    try {
      Path file = cluster.scratch(conf).resolve(job + ".xml");
      if (!Files.exists(file)) {
        Files.copy(cluster.gateway().configurationOf(job).open(), file);
      }
      return file;
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException("Cannot fetch the configuration of " + job, e);
    }
  }
}
