package io.millrace.clients;

import java.io.IOException;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.Tool;

/** A driver whose jobs each read the one before. It leaves OUT-1, OUT-2 and so on beside OUT. */
public abstract class JobChain extends Configured implements Tool {
  /** Sets all of a job but its paths. */
  protected interface Step {
    void configure(Job job) throws IOException;
  }

  protected abstract Step[] steps();

  @Override
  public final int run(String[] args) throws Exception {
    Step[] steps = steps();
    Path input = new Path(args[0]);
    for (int number = 1; number <= steps.length; number++) {
      Job job = Job.getInstance(getConf(), getClass().getSimpleName() + " " + number);
      job.setJarByClass(getClass());
      steps[number - 1].configure(job);
      Path output = new Path(number == steps.length ? args[1] : args[1] + "-" + number);
      FileInputFormat.setInputPaths(job, input);
      FileOutputFormat.setOutputPath(job, output);
      if (!job.waitForCompletion(true)) {
        return 1;
      }
      input = output;
    }
    return 0;
  }
}
