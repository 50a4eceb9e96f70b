package io.millrace.examples;

import io.millrace.mapreduce.workflow.Workflow;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapred.InvalidJobConfException;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.util.ToolRunner;

/**
 * PageRank as a workflow of classic jobs: one turns the edges into adjacency lists, and one more
 * runs for each iteration. Every vertex starts at 1, and then gets 0.15 plus 0.85 of the shares
 * that it receives. The output has a line for each vertex with its number, a tab and its rank.
 */
@SuppressWarnings("SameNameButDifferent") // A mapper and a reducer each inherit a Context.
public final class PageRankWorkflow extends WorkflowTool {
  static final String USAGE =
      """
      pagerank-workflow [-Dpagerank.iterations=10] [--explain] EDGES OUT
          Ranks a graph's vertices, as a workflow of MapReduce jobs.""";

  private static final String ITERATIONS = "pagerank.iterations";
  private static final double DAMPING = 0.85;

  /** Ranks are whole billionths, so that sums do not depend on the order of their terms. */
  private static final int DIGITS = 9;

  private static final long ONE = 1_000_000_000;
  private static final long[] NO_LINKS = {};

  public PageRankWorkflow() {
    super(USAGE, 2);
  }

  /** A rank and the vertices linked to. Without links it also serves as a share of rank. */
  public static final class Vertex implements Writable {
    private long rank;
    private long[] links = NO_LINKS;

    Vertex set(long rank, long[] links) {
      this.rank = rank;
      this.links = links;
      return this;
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeLong(rank);
      WritableUtils.writeVInt(out, links.length);
      for (long link : links) {
        out.writeLong(link);
      }
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      rank = in.readLong();
      int count = WritableUtils.readVInt(in);
      links = count == 0 ? NO_LINKS : new long[count];
      for (int i = 0; i < count; i++) {
        links[i] = in.readLong();
      }
    }

    @Override
    public String toString() {
      return BigDecimal.valueOf(rank, DIGITS).toPlainString();
    }
  }

  /** Reads an edge: the numbers of its source and its target. */
  public static final class EdgeMapper extends RowMapper<LongWritable, LongWritable> {
    private final LongWritable source = new LongWritable();
    private final LongWritable target = new LongWritable();

    public EdgeMapper() {
      super("source", "target");
    }

    @Override
    void row(String first, String second, Context context)
        throws IOException, InterruptedException {
      source.set(TableLayout.wholeNumber(first));
      target.set(TableLayout.wholeNumber(second));
      context.write(source, target);
    }
  }

  /** Gathers the links of a vertex. An edge that is listed twice counts once. */
  public static final class LinkReducer
      extends Reducer<LongWritable, LongWritable, LongWritable, Vertex> {
    private final Vertex vertex = new Vertex();

    @Override
    protected void reduce(LongWritable id, Iterable<LongWritable> targets, Context context)
        throws IOException, InterruptedException {
      Set<Long> links = new TreeSet<>();
      for (LongWritable target : targets) {
        links.add(target.get());
      }
      context.write(id, vertex.set(ONE, links.stream().mapToLong(Long::longValue).toArray()));
    }
  }

  /** Passes a vertex's links on to itself, and an equal share of its rank along each. */
  public static final class ShareMapper extends Mapper<LongWritable, Vertex, LongWritable, Vertex> {
    private final LongWritable target = new LongWritable();
    private final Vertex message = new Vertex();

    @Override
    protected void map(LongWritable id, Vertex vertex, Context context)
        throws IOException, InterruptedException {
      context.write(id, message.set(0, vertex.links));
      for (long link : vertex.links) {
        target.set(link);
        context.write(target, message.set(vertex.rank / vertex.links.length, NO_LINKS));
      }
    }
  }

  /** Sums the shares that a vertex received. */
  public static final class RankReducer
      extends Reducer<LongWritable, Vertex, LongWritable, Vertex> {
    private final Vertex vertex = new Vertex();

    @Override
    protected void reduce(LongWritable id, Iterable<Vertex> messages, Context context)
        throws IOException, InterruptedException {
      long received = 0;
      long[] links = NO_LINKS;
      for (Vertex message : messages) {
        received += message.rank;
        if (message.links.length > 0) {
          links = message.links;
        }
      }
      context.write(id, vertex.set(Math.round((1 - DAMPING) * ONE + DAMPING * received), links));
    }
  }

  @Override
  Workflow build(List<Path> inputs, Path output, Path work) throws IOException {
    String wanted = getConf().getTrimmed(ITERATIONS, "10");
    if (!wanted.matches("[1-9][0-9]{0,2}")) {
      throw new InvalidJobConfException(ITERATIONS + " must be from 1 to 999, not " + wanted);
    }
    int iterations = Integer.parseInt(wanted);
    Path previous = new Path(work, "links");
    Job links = vertexJob("links", previous, inputs.get(0));
    links.setInputFormatClass(TextInputFormat.class);
    links.setMapperClass(EdgeMapper.class);
    links.setMapOutputValueClass(LongWritable.class);
    links.setReducerClass(LinkReducer.class);
    Workflow workflow = Workflow.of(links);
    for (int i = 1; i <= iterations; i++) {
      Path next = i == iterations ? output : new Path(work, "ranks-" + i);
      Job iteration = vertexJob("iteration " + i, next, previous);
      iteration.setMapperClass(ShareMapper.class);
      iteration.setReducerClass(RankReducer.class);
      if (i == iterations) {
        iteration.setOutputFormatClass(TextOutputFormat.class);
      }
      workflow.add(iteration);
      previous = next;
    }
    return workflow;
  }

  private Job vertexJob(String name, Path output, Path input) throws IOException {
    Job job = job(name, output, input);
    job.setOutputKeyClass(LongWritable.class);
    job.setOutputValueClass(Vertex.class);
    return job;
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new PageRankWorkflow(), args));
  }
}
