package io.millrace.mapreduce.task;

import io.millrace.cluster.Cluster;
import io.millrace.core.graph.JobResource;
import io.millrace.core.task.TaskContext;
import io.millrace.hdfsio.local.FastLocalFileSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;

/** The private configuration, and the file systems, that an attempt would find on YARN. */
final class AttemptConfiguration {
  private AttemptConfiguration() {}

  /** For the job's committer. */
  static JobConf forJob(TaskContext context) throws IOException {
    JobConf conf = new JobConf(context.configuration());
    conf.setClassLoader(context.classLoader());
    context.adopt(conf);
    conf.setCredentials(context.credentials());
    conf.set(MRJobConfig.ID, context.job().id());
    conf.setInt(MRJobConfig.APPLICATION_ATTEMPT_ID, 1);
    conf.set(MRJobConfig.JOB_LOCAL_DIR, made(context.jobDirectory()));
    conf.set(MRConfig.LOCAL_DIR, made(context.directory()));
    CounterLimits.admit(conf);
    FileSystem.get(conf).setWorkingDirectory(conf.getWorkingDirectory());
    exposeResources(context, conf);
    return conf;
  }

  static JobConf forTask(TaskContext context, TaskAttemptID id) throws IOException {
    JobConf conf = forJob(context);
    conf.set(MRJobConfig.TASK_ID, id.getTaskID().toString());
    conf.set(MRJobConfig.TASK_ATTEMPT_ID, id.toString());
    conf.setBoolean(MRJobConfig.TASK_ISMAP, id.getTaskType() == TaskType.MAP);
    conf.setInt(MRJobConfig.TASK_PARTITION, id.getTaskID().getId());
    conf.setBoolean(MRJobConfig.SKIP_RECORDS, false);
    return conf;
  }

  private static String made(Path directory) throws IOException {
    return (Files.isDirectory(directory) ? directory : Files.createDirectories(directory))
        .toString();
  }

  @SuppressWarnings("deprecation") // The keys behind getLocalCacheFiles, which old jobs call.
  private static void exposeResources(TaskContext context, JobConf conf) throws IOException {
    LocalFileSystem local = FileSystem.getLocal(conf);
    Map<String, Path> links = new HashMap<>();
    List<String> files = new ArrayList<>();
    List<String> archives = new ArrayList<>();
    // Jobs pair these lists with the cache's URIs by position, so an entry given twice stays so.
    for (JobResource resource : context.job().environment().resources()) {
      if (resource.kind() != JobResource.Kind.JOB_JAR) {
        Path link = Objects.requireNonNull(context.resources().get(resource));
        links.put(resource.linkName(), link);
        (resource.kind() == JobResource.Kind.FILE ? files : archives).add(link.toString());
      }
    }
    if (!files.isEmpty()) {
      conf.set(MRJobConfig.CACHE_LOCALFILES, String.join(",", files));
    }
    if (!archives.isEmpty()) {
      conf.set(MRJobConfig.CACHE_LOCALARCHIVES, String.join(",", archives));
    }
    if (!Cluster.isEmbedded(conf)) {
      ShippedCache.redirect(conf, context.job().environment().resources());
    }
    if (!links.isEmpty() && local instanceof FastLocalFileSystem linkable) {
      linkable.setLinks(links);
    }
  }
}
