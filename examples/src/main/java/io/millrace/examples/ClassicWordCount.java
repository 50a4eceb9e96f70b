package io.millrace.examples;

import java.io.IOException;
import java.util.StringTokenizer;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** A classic MapReduce job that writes each word of its input, a tab, and how often it occurs. */
public final class ClassicWordCount extends Configured implements Tool {
  static final String USAGE =
      """
      wordcount-classic [-Dkey=value...] IN... OUT
          Counts the words in text files, as a MapReduce job.""";

  /** Emits a one for each word of a line. White space separates words. */
  public static final class WordMapper extends Mapper<LongWritable, Text, Text, LongWritable> {
    private final Text word = new Text();
    private final LongWritable one = new LongWritable(1);

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      StringTokenizer words = new StringTokenizer(line.toString());
      while (words.hasMoreTokens()) {
        word.set(words.nextToken());
        context.write(word, one);
      }
    }
  }

  @Override
  public int run(String[] paths) throws IOException, InterruptedException, ClassNotFoundException {
    if (paths.length < 2) {
      System.err.println("Usage: " + USAGE);
      return 2;
    }
    Job job = Job.getInstance(getConf(), "wordcount");
    job.setJarByClass(ClassicWordCount.class);
    job.setMapperClass(WordMapper.class);
    job.setCombinerClass(LongSumReducer.class);
    job.setReducerClass(LongSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(LongWritable.class);
    for (int i = 0; i < paths.length - 1; i++) {
      FileInputFormat.addInputPath(job, new Path(paths[i]));
    }
    FileOutputFormat.setOutputPath(job, new Path(paths[paths.length - 1]));
    return job.waitForCompletion(true) ? 0 : 1;
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new ClassicWordCount(), args));
  }
}
