package io.millrace.mapreduce.workflow;

import io.millrace.core.graph.Isolation;
import io.millrace.core.graph.Storage;
import io.millrace.core.settings.Settings;
import io.millrace.mapreduce.client.StagedJob;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether handing one job's records straight to the next could change a result. Each answer
 * is the reason why it could, or null.
 */
final class FusionRules {
  static final String OPENS_FILES =
      """
      open(Lorg/apache/hadoop/fs/Path; openFile( listStatus( globStatus( listFiles(Lorg/apache/hadoop
      org/apache/hadoop/io/SequenceFile$Reader org/apache/hadoop/io/MapFile$Reader getReaders(
      exists(Lorg/apache/hadoop/fs/Path; getFileStatus( getContentSummary(
      """;

  static final String WRITES_FILES =
      """
      org/apache/hadoop/mapreduce/lib/output/ org/apache/hadoop/mapred/lib/MultipleOutputs
      org/apache/hadoop/mapred/FileOutputFormat getOutputCommitter( getRecordWriter(
      mapreduce.task.output.dir mapred.work.output.dir mapred.output.dir mapreduce.output.fileoutputformat.outputdir
      create(Lorg/apache/hadoop/fs/ append(Lorg/apache/hadoop/fs/Path; createFile( createNewFile( mkdirs(
      rename(Lorg/apache/hadoop/fs/Path; copyFromLocalFile( createWriter( org/apache/hadoop/io/MapFile$Writer
      java/io/FileOutputStream java/io/FileWriter java/io/RandomAccessFile java/nio/file/Files.write
      java/nio/file/Files.newOutputStream java/nio/file/Files.newBufferedWriter
      """;

  private static final String ASKS_FOR_INPUTS =
      "getInputPaths( mapred.input.dir mapreduce.input.fileinputformat.inputdir";

  /** Jobs of one graph share a class loader, a user and the parts of Hadoop that are static. */
  private static final List<String> SHARED_KEYS =
      List.of(
          Settings.ISOLATION.key(),
          Settings.JOBTRACKER.key(),
          MRJobConfig.JAR,
          "tmpjars",
          MRJobConfig.CLASSPATH_FILES,
          MRJobConfig.CLASSPATH_ARCHIVES,
          MRJobConfig.MAPREDUCE_JOB_USER_CLASSPATH_FIRST,
          MRJobConfig.MAPREDUCE_JOB_CLASSLOADER,
          CommonConfigurationKeysPublic.IO_SERIALIZATIONS_KEY);

  private final Map<WorkflowJob, Optional<String>> loners = new HashMap<>();

  @Nullable String obstacle(Dependency link) throws IOException {
    WorkflowJob producer = link.producer;
    WorkflowJob consumer = link.consumer;
    if (Settings.MODE.get(producer.conf) == Storage.MATERIALIZED
        || Settings.MODE.get(consumer.conf) == Storage.MATERIALIZED) {
      return "millrace.mode is materialized";
    }
    Optional<String> alone = whyAlone(producer).or(() -> whyAlone(consumer));
    if (alone.isPresent()) {
      return alone.get();
    }
    for (String key : SHARED_KEYS) {
      if (!Objects.equals(producer.conf.get(key), consumer.conf.get(key))) {
        return "the jobs differ in " + key + ", which the halves of a task must share";
      }
    }
    if (!producer.conf.getClassLoader().equals(consumer.conf.getClassLoader())) {
      return "the jobs have different class loaders";
    }
    String use = producer.findUse(WRITES_FILES);
    if (use != null) {
      return use + ", and so may write side files";
    }
    use = consumer.findUse(ASKS_FOR_INPUTS);
    if (use != null) {
      return use + ", and so may look at its input directory";
    }
    String formats = Formats.obstacle(link);
    return formats != null ? formats : MapperRules.obstacle(link);
  }

  private Optional<String> whyAlone(WorkflowJob job) {
    return loners.computeIfAbsent(job, unused -> Optional.ofNullable(findWhyAlone(job)));
  }

  private static @Nullable String findWhyAlone(WorkflowJob job) {
    JobConf conf = job.conf;
    if (job.mapCode == null || job.reduceCode == null) {
      return "the code of " + job + " cannot be checked";
    }
    if (conf.getMaxMapTaskFailuresPercent() > 0 || conf.getMaxReduceTaskFailuresPercent() > 0) {
      return job + " tolerates failed tasks, which would take the other job's work with them";
    }
    if (conf.getInt(MRJobConfig.JOB_RUNNING_MAP_LIMIT, 0) > 0
        || conf.getInt(MRJobConfig.JOB_RUNNING_REDUCE_LIMIT, 0) > 0) {
      return job + " limits how many of its tasks run at once";
    }
    if (conf.getJobEndNotificationURI() != null) {
      return job + " announces its own end";
    }
    try {
      if (StagedJob.isolationOf(conf) == Isolation.PROCESS) {
        return job + " needs processes of its own";
      }
      String committer = Formats.ownCommitter(job);
      return committer == null ? null : job + " commits its output with " + committer;
    } catch (IOException | ClassNotFoundException | RuntimeException e) {
      return "the set-up of " + job + " cannot be checked (" + e + ")";
    }
  }
}
