package com.example.jobs;

import java.io.File;
import java.io.IOException;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.MultipleOutputs;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;

/** Runs a job from "in" for each quirk named, into a directory of that name. */
@SuppressWarnings("SameNameButDifferent") // Mappers and reducers each have a Context.
public final class Quirks {
  private Quirks() {}

  /** Writes each line's words as a key and a value, and does what the job's name says. */
  public static final class QuirkMapper extends Mapper<LongWritable, Text, Text, Text> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] words = line.toString().split(" ", 2);
      switch (context.getJobName()) {
        case "random" -> {
          words[1] = UUID.randomUUID().toString();
          context.getCounter("own", "process").increment(ProcessHandle.current().pid());
        }
        case "failing" -> throw new IOException("bad record");
        case "stray" -> {
          Path file =
              new Path(context.getConfiguration().get("home"), "stray/" + UUID.randomUUID());
          file.getFileSystem(context.getConfiguration()).create(file).close();
        }
        case "engine" -> {
          boolean ours = ClassLoader.getSystemResource("io/millrace/cli/Main.class") != null;
          words[1] =
              ours
                  + " "
                  + FileSystem.getLocal(context.getConfiguration()).getClass().getSimpleName();
        }
        default -> {}
      }
      context.write(new Text(words[0]), new Text(words[1]));
    }
  }

  /** Also writes each record to a sub-directory. */
  public static final class CopyingReducer extends Reducer<Text, Text, Text, Text> {
    private MultipleOutputs<Text, Text> outputs;

    @Override
    protected void setup(Context context) {
      outputs = new MultipleOutputs<>(context);
    }

    @Override
    protected void reduce(Text key, Iterable<Text> values, Context context)
        throws IOException, InterruptedException {
      for (Text value : values) {
        context.write(key, value);
        outputs.write(key, value, "copies/all");
      }
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      outputs.close();
    }
  }

  /** Exits with 0 whatever its jobs did, or at the quirk "halt" with 7 and no shutdown hooks. */
  public static void main(String[] quirks) throws Exception {
    for (String quirk : quirks) {
      if (quirk.equals("halt")) {
        Runtime.getRuntime().halt(7);
      }
      Job job = Job.getInstance(new Configuration(), quirk);
      job.getConfiguration().set("home", new File("").getAbsolutePath());
      job.setJarByClass(Quirks.class);
      job.setMapperClass(QuirkMapper.class);
      job.setOutputKeyClass(Text.class);
      FileInputFormat.addInputPath(job, new Path("in"));
      if (quirk.equals("silent")) {
        job.setOutputFormatClass(NullOutputFormat.class);
      } else {
        job.setReducerClass(CopyingReducer.class);
        FileOutputFormat.setOutputPath(job, new Path(quirk));
      }
      job.waitForCompletion(false);
    }
    System.exit(0);
  }
}
