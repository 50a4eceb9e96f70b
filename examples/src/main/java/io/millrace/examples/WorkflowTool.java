package io.millrace.examples;

import io.millrace.mapreduce.workflow.Workflow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.util.Tool;

/** A program that builds one workflow from its paths, and runs or explains it. */
abstract class WorkflowTool extends Configured implements Tool {
  private final String usage;
  private final int pathCount;

  WorkflowTool(String usage, int pathCount) {
    this.usage = usage;
    this.pathCount = pathCount;
  }

  /**
   * Sets up the jobs.
   *
   * @param work holds the directories between jobs, if any are written, until the program ends
   */
  abstract Workflow build(List<Path> inputs, Path output, Path work) throws IOException;

  @Override
  public final int run(String[] args) throws IOException, InterruptedException {
    List<String> words = new ArrayList<>(List.of(args));
    boolean explain = words.remove("--explain");
    if (words.size() != pathCount || words.stream().anyMatch(word -> word.startsWith("-"))) {
      System.err.println("Usage: " + usage);
      return 2;
    }
    List<Path> paths = words.stream().map(Path::new).toList();
    Path output = paths.get(pathCount - 1);
    Path work = new Path(output.getParent(), "_work-" + Long.toHexString(new Random().nextLong()));
    Workflow workflow = build(paths.subList(0, pathCount - 1), output, work);
    if (explain) {
      System.out.print(workflow.explain());
      return 0;
    }
    try {
      return workflow.waitForCompletion(true) ? 0 : 1;
    } finally {
      work.getFileSystem(getConf()).delete(work, true);
    }
  }

  /** A job that reads and writes sequence files, unless it is told otherwise. */
  final Job job(String name, Path output, Path... inputs) throws IOException {
    Job job = Job.getInstance(getConf(), name);
    job.setJarByClass(getClass());
    job.setInputFormatClass(SequenceFileInputFormat.class);
    job.setOutputFormatClass(SequenceFileOutputFormat.class);
    FileInputFormat.setInputPaths(job, inputs);
    FileOutputFormat.setOutputPath(job, output);
    return job;
  }
}
