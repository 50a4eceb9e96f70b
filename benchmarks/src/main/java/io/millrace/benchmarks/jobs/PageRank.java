package io.millrace.benchmarks.jobs;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** PageRank as eleven jobs: one turns lines of "source TAB target" into lists, and ten iterate. */
@SuppressWarnings("SameNameButDifferent") // A mapper and a reducer each inherit a Context.
public final class PageRank extends Configured implements Tool {
  private static final int ITERATIONS = 10;
  private static final double DAMPING = 0.85;

  /** Parses an edge. */
  public static final class EdgeMapper
      extends Mapper<LongWritable, Text, IntWritable, IntWritable> {
    private final IntWritable source = new IntWritable();
    private final IntWritable target = new IntWritable();

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] ends = line.toString().split("\t", -1);
      source.set(Integer.parseInt(ends[0]));
      target.set(Integer.parseInt(ends[1]));
      context.write(source, target);
    }
  }

  /** Gathers the links of a vertex, and gives it a rank of one. */
  public static final class LinkReducer
      extends Reducer<IntWritable, IntWritable, IntWritable, Vertex> {
    private final Vertex vertex = new Vertex();

    @Override
    protected void reduce(IntWritable id, Iterable<IntWritable> targets, Context context)
        throws IOException, InterruptedException {
      List<Integer> links = new ArrayList<>();
      for (IntWritable target : targets) {
        links.add(target.get());
      }
      vertex.set(1, links.stream().mapToInt(Integer::intValue).toArray());
      context.write(id, vertex);
    }
  }

  /** Passes a vertex's links on to itself, and a share of its rank along each. */
  public static final class ShareMapper extends Mapper<IntWritable, Vertex, IntWritable, Vertex> {
    private final IntWritable target = new IntWritable();
    private final Vertex message = new Vertex();

    @Override
    protected void map(IntWritable id, Vertex vertex, Context context)
        throws IOException, InterruptedException {
      message.set(0, vertex.links());
      context.write(id, message);
      for (int link : vertex.links()) {
        target.set(link);
        message.set(vertex.rank() / vertex.links().length, Vertex.NO_LINKS);
        context.write(target, message);
      }
    }
  }

  /** Sums the shares that a vertex received. */
  public static final class RankReducer extends Reducer<IntWritable, Vertex, IntWritable, Vertex> {
    private final Vertex vertex = new Vertex();

    @Override
    protected void reduce(IntWritable id, Iterable<Vertex> messages, Context context)
        throws IOException, InterruptedException {
      double received = 0;
      int[] links = Vertex.NO_LINKS;
      for (Vertex message : messages) {
        received += message.rank();
        if (message.links().length > 0) {
          links = message.links();
        }
      }
      vertex.set(1 - DAMPING + DAMPING * received, links);
      context.write(id, vertex);
    }
  }

  @Override
  public int run(String[] args) throws IOException, InterruptedException, ClassNotFoundException {
    if (args.length != 2) {
      System.err.println("Usage: PageRank [-Dkey=value...] EDGES OUT");
      return 2;
    }
    Path out = new Path(args[1]);
    Path previous = out.suffix("-0");
    Job links = job("links", new Path(args[0]), previous);
    links.setMapperClass(EdgeMapper.class);
    links.setMapOutputValueClass(IntWritable.class);
    links.setReducerClass(LinkReducer.class);
    if (!links.waitForCompletion(true)) {
      return 1;
    }
    for (int i = 1; i <= ITERATIONS; i++) {
      Path next = i == ITERATIONS ? out : out.suffix("-" + i);
      Job iteration = job("iteration " + i, previous, next);
      iteration.setInputFormatClass(SequenceFileInputFormat.class);
      iteration.setMapperClass(ShareMapper.class);
      iteration.setReducerClass(RankReducer.class);
      if (!iteration.waitForCompletion(true)) {
        return 1;
      }
      previous.getFileSystem(getConf()).delete(previous, true);
      previous = next;
    }
    return 0;
  }

  private Job job(String name, Path in, Path out) throws IOException {
    Job job = Job.getInstance(getConf(), "pagerank " + name);
    job.setJarByClass(PageRank.class);
    job.setOutputKeyClass(IntWritable.class);
    job.setOutputValueClass(Vertex.class);
    job.setOutputFormatClass(SequenceFileOutputFormat.class);
    FileInputFormat.addInputPath(job, in);
    FileOutputFormat.setOutputPath(job, out);
    return job;
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new PageRank(), args));
  }
}
