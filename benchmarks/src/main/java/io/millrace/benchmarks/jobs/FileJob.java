package io.millrace.benchmarks.jobs;

import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** The end of a driver that has one job. */
final class FileJob {
  private FileJob() {}

  /** Runs the job from the first path to the second, and returns the exit code. */
  static int run(Job job, String[] paths) throws Exception {
    FileInputFormat.addInputPath(job, new Path(paths[0]));
    FileOutputFormat.setOutputPath(job, new Path(paths[1]));
    return job.waitForCompletion(true) ? 0 : 1;
  }
}
