package com.example.jobs;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.util.GenericOptionsParser;

/** Tasks that rely on having a JVM each. Every map emits one line on what it found. */
@SuppressWarnings("SameNameButDifferent") // Hadoop calls both contexts Context.
public final class Habits {
  private Habits() {}

  /** Runs the job IN OUT, as often as the setting "jobs" says. */
  public static void main(String[] args) throws Exception {
    GenericOptionsParser options = new GenericOptionsParser(args);
    String[] paths = options.getRemainingArgs();
    int jobs = options.getConfiguration().getInt("jobs", 1);
    for (int left = jobs - 1; left >= 0; left--) {
      Job job = Job.getInstance(options.getConfiguration());
      job.setJarByClass(Habits.class);
      job.setOutputKeyClass(Text.class);
      job.setOutputValueClass(NullWritable.class);
      FileInputFormat.addInputPath(job, new Path(paths[0]));
      FileOutputFormat.setOutputPath(job, new Path(paths[1] + (left == 0 ? "" : left)));
      if (!job.waitForCompletion(true)) {
        System.exit(1);
      }
      System.out.println(Thread.getAllStackTraces().size());
    }
  }

  /** What all the mappers share. */
  public abstract static class Finding extends Mapper<LongWritable, Text, Text, NullWritable> {
    abstract String find(Context context) throws IOException;

    @Override
    public void run(Context context) throws IOException, InterruptedException {
      context.write(new Text(find(context)), NullWritable.get());
    }

    static boolean isVeryFirstAttempt(Context context) {
      return context.getTaskAttemptID().toString().endsWith("_m_000000_0");
    }
  }

  /** Keeps a count in a static field, closes the cached file system, and exits once. */
  public static final class Careless extends Finding {
    private static int runs;

    @Override
    String find(Context context) throws IOException {
      FileSystem.get(context.getConfiguration()).close();
      runs++;
      if (isVeryFirstAttempt(context)) {
        System.exit(0);
      }
      return "runs=" + runs;
    }
  }

  /** Reads a link, lists its directories, and leaves files in them. */
  public static final class Littering extends Finding {
    private static int runs;

    @Override
    String find(Context context) throws IOException {
      File temporary = new File(System.getProperty("java.io.tmpdir"));
      String found =
          new TreeSet<>(List.of(new File(".").list()))
              + " tmp="
              + temporary.list().length
              + " jar="
              + new File("job.jar/job.jar").isFile()
              + " link="
              + Files.readString(new File("link").toPath())
              + " runs="
              + ++runs;
      new File("litter/more").mkdirs();
      new File(temporary, "litter").createNewFile();
      return found;
    }
  }

  /** Changes the whole JVM, and looks for itself on the JVM's class path. */
  public static final class Global extends Finding {
    @Override
    String find(Context context) {
      System.out.println("a line from a task");
      return "before="
          + System.setProperty("habit", "set")
          + " flat="
          + ClassLoader.getSystemClassLoader().equals(Global.class.getClassLoader());
    }
  }

  /** Tells its JVM's options and environment. */
  public static final class Curious extends Finding {
    @Override
    String find(Context context) {
      return System.getProperty("side") + " " + System.getenv("SIDE");
    }
  }

  /** Adds its own JVM's options and environment to each line. */
  public static final class CuriousReducer extends Reducer<Text, NullWritable, Text, NullWritable> {
    @Override
    protected void reduce(Text key, Iterable<NullWritable> values, Context context)
        throws IOException, InterruptedException {
      String own = System.getProperty("side") + " " + System.getenv("SIDE");
      context.write(new Text(key + ", " + own), NullWritable.get());
    }
  }

  /** Never returns from its first attempt, whatever it is told. */
  public static final class Deaf extends Finding {
    @Override
    String find(Context context) {
      while (isVeryFirstAttempt(context)) {
        var unused = Thread.interrupted();
        LockSupport.park();
      }
      return "done";
    }
  }

  /** The last reducer's first attempt has its JVM killed. */
  public static final class CrashingReducer
      extends Reducer<Text, NullWritable, Text, NullWritable> {
    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      int last = context.getNumReduceTasks() - 1;
      if (context.getTaskAttemptID().toString().endsWith("_r_00000" + last + "_0")) {
        System.err.println("last words");
        new ProcessBuilder("sh", "-c", "kill -9 $PPID").start().waitFor();
      }
    }
  }

  /** Tells the jars from which it gets the classes in the setting "classes". */
  public static final class Importing extends Finding {
    @Override
    String find(Context context) throws IOException {
      Configuration conf = context.getConfiguration();
      String found = "";
      for (String name : conf.getStrings("classes")) {
        Class<?> type = conf.getClassByNameOrNull(name.replace('/', '.'));
        String jar = type.getProtectionDomain().getCodeSource().getLocation().getPath();
        found += jar.endsWith("/own.jar") ? "job " : "engine ";
      }
      return found.trim();
    }
  }

  /** Commits only if the same object has set up the job. */
  public static final class StatefulFormat extends TextOutputFormat<Text, NullWritable> {
    @Override
    public synchronized OutputCommitter getOutputCommitter(TaskAttemptContext task)
        throws IOException {
      return new StatefulCommitter(getOutputPath(task), task);
    }
  }

  static final class StatefulCommitter extends FileOutputCommitter {
    private boolean setUp;

    StatefulCommitter(Path output, TaskAttemptContext task) throws IOException {
      super(output, task);
    }

    @Override
    public void setupJob(JobContext job) throws IOException {
      super.setupJob(job);
      setUp = true;
    }

    @Override
    public void commitJob(JobContext job) throws IOException {
      if (!setUp) {
        throw new IOException("Another committer has set up the job");
      }
      super.commitJob(job);
    }
  }
}
