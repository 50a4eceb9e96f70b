package io.millrace.mapreduce.workflow;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.InvalidInputException;
import org.apache.hadoop.mapreduce.lib.jobcontrol.ControlledJob;
import org.apache.hadoop.util.ReflectionUtils;

/** Makes the checks of every job's submission before the first job starts. */
final class Preflight {
  private Preflight() {}

  static void check(List<WorkflowJob> jobs) throws IOException, InterruptedException {
    for (WorkflowJob job : jobs) {
      checkOutput(job);
      // Code that writes files of its own may make an input that is not there yet.
      if (job.ancestors().stream().allMatch(Preflight::writesOnlyItsOutput)) {
        for (JobInput input : job.inputs) {
          checkInput(job, input.path(), jobs);
        }
        for (Path cached : job.cached()) {
          checkInput(job, cached, jobs);
        }
      }
    }
  }

  private static boolean writesOnlyItsOutput(WorkflowJob job) {
    return job.output != null && job.findUse(FusionRules.WRITES_FILES) == null;
  }

  private static void checkOutput(WorkflowJob job) throws IOException, InterruptedException {
    Job copy = job.newJob();
    JobConf conf = (JobConf) copy.getConfiguration();
    if (!job.writesWithNewApi()) {
      conf.getOutputFormat().checkOutputSpecs(FileSystem.get(conf), conf);
      return;
    }
    try {
      ReflectionUtils.newInstance(copy.getOutputFormatClass(), conf).checkOutputSpecs(copy);
    } catch (ClassNotFoundException e) {
      throw new IOException("The output format of " + job + " is missing: " + e.getMessage(), e);
    }
  }

  private static void checkInput(WorkflowJob job, Path input, List<WorkflowJob> jobs)
      throws IOException {
    for (WorkflowJob other : jobs) {
      if (other.output != null
          && job.incoming.stream().anyMatch(dependency -> dependency.producer.equals(other))
          && (PathPatterns.reachesInto(input, other.output)
              || PathPatterns.surrounds(input, other.output))) {
        return;
      }
    }
    FileSystem files = input.getFileSystem(job.conf);
    FileStatus[] matches = files.globStatus(input);
    if (matches != null && matches.length > 0) {
      return;
    }
    if (!job.conf.getBoolean(ControlledJob.CREATE_DIR, false) || !files.mkdirs(input)) {
      String problem =
          "Input path does not exist: "
              + input
              + ". The job "
              + job
              + " reads it, and no job writes it";
      throw new InvalidInputException(List.of(new IOException(problem)));
    }
  }
}
