package io.millrace.cli.compare;

import java.util.List;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.LazyOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.jspecify.annotations.Nullable;

/** Tells the jobs whose output cannot be led into a scratch folder. */
final class Obstacles {
  private static final String DISTCP_TARGET = "distcp.target.final.path";

  /** The null formats count, because jobs that have one still write through MultipleOutputs. */
  private static final List<Class<?>> FILE_FORMATS =
      List.of(
          FileOutputFormat.class,
          NullOutputFormat.class,
          org.apache.hadoop.mapred.FileOutputFormat.class,
          org.apache.hadoop.mapred.lib.NullOutputFormat.class);

  private Obstacles() {}

  /** Why stock Hadoop must not run the job, or null if it may. */
  static @Nullable String toChecking(JobConf job) {
    if (job.get(DISTCP_TARGET) != null) {
      return "DistCp writes its copies outside the job's output directory";
    }
    if (job.get(FileOutputFormat.OUTDIR) == null) {
      return "It has no output directory";
    }
    Class<?> format = outputFormat(job);
    return FILE_FORMATS.stream().anyMatch(known -> known.isAssignableFrom(format))
        ? null
        : format.getName() + " is not a FileOutputFormat, so it might write to the real output";
  }

  /** The format that does the writing. */
  static Class<?> outputFormat(JobConf job) {
    boolean newApi = job.getNumReduceTasks() == 0 ? job.getUseNewMapper() : job.getUseNewReducer();
    Class<?> format =
        job.getClass(
            newApi ? MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR : "mapred.output.format.class",
            TextOutputFormat.class);
    boolean lazy =
        format == LazyOutputFormat.class
            || format == org.apache.hadoop.mapred.lib.LazyOutputFormat.class;
    return lazy ? job.getClass(LazyOutputFormat.OUTPUT_FORMAT, format) : format;
  }
}
