package com.example.legacy;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Iterator;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.TreeMap;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;

/** Mappers and reducers with the habits of real jobs, outside Millrace's packages as theirs are. */
@SuppressWarnings("SameNameButDifferent") // Mappers and reducers each have a Context.
public final class Legacy {
  private Legacy() {}

  /** Reuses its objects, reads a setting and counts. */
  public static class Words extends Mapper<Object, Text, Text, IntWritable> {
    private final Text word = new Text();
    private final IntWritable weight = new IntWritable();

    @Override
    protected void setup(Context context) {
      weight.set(context.getConfiguration().getInt("words.weight", 1));
    }

    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      for (StringTokenizer words = new StringTokenizer(line.toString()); words.hasMoreTokens(); ) {
        word.set(words.nextToken());
        context.getCounter("words", "seen").increment(1);
        context.write(word, weight);
      }
    }
  }

  /** Adds up in a static map that it never clears, as a task with a JVM of its own may. */
  public static class StaticTotals extends Mapper<Reading, Text, Reading, IntWritable> {
    private static final Map<String, Integer> TOTALS = new TreeMap<>();

    @Override
    protected void map(Reading key, Text value, Context context) {
      TOTALS.merge(key.station, key.degrees, Integer::sum);
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      for (Map.Entry<String, Integer> total : TOTALS.entrySet()) {
        context.write(new Reading(total.getKey(), 0), new IntWritable(total.getValue()));
      }
    }
  }

  public static class FileNames extends Mapper<Object, Text, Text, Text> {
    @Override
    protected void map(Object key, Text line, Context context)
        throws IOException, InterruptedException {
      context.write(new Text(context.getInputSplit().toString()), line);
    }
  }

  public static class OldWords extends MapReduceBase
      implements org.apache.hadoop.mapred.Mapper<Object, Text, Text, IntWritable> {
    private static final Text WORD = new Text();
    private int weight;

    @Override
    public void configure(JobConf job) {
      weight = job.getInt("words.weight", 1);
    }

    @Override
    public void map(
        Object key, Text line, OutputCollector<Text, IntWritable> out, Reporter reporter)
        throws IOException {
      for (StringTokenizer words = new StringTokenizer(line.toString()); words.hasMoreTokens(); ) {
        WORD.set(words.nextToken());
        reporter.incrCounter("words", "seen", 1);
        out.collect(WORD, new IntWritable(weight));
      }
    }
  }

  public static class OldSum extends MapReduceBase
      implements org.apache.hadoop.mapred.Reducer<Text, IntWritable, Text, IntWritable> {
    @Override
    public void reduce(
        Text word, Iterator<IntWritable> counts, OutputCollector<Text, IntWritable> out, Reporter r)
        throws IOException {
      int sum = 0;
      while (counts.hasNext()) {
        sum += counts.next().get();
      }
      out.collect(word, new IntWritable(sum));
    }
  }

  /** Ordered by station whatever its case, and then from the warmest: not as its bytes are. */
  public static class Reading implements WritableComparable<Reading> {
    public String station;
    public int degrees;

    public Reading() {}

    public Reading(String station, int degrees) {
      this.station = station;
      this.degrees = degrees;
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeInt(degrees);
      out.writeUTF(station);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      degrees = in.readInt();
      station = in.readUTF();
    }

    @Override
    public int compareTo(Reading other) {
      int order = station.compareToIgnoreCase(other.station);
      return order != 0 ? order : Integer.compare(other.degrees, degrees);
    }
  }

  public static class SameStation extends WritableComparator {
    public SameStation() {
      super(Reading.class, true);
    }

    @Override
    @SuppressWarnings("rawtypes")
    public int compare(WritableComparable a, WritableComparable b) {
      return ((Reading) a).station.compareToIgnoreCase(((Reading) b).station);
    }
  }

  public static class ByInitial extends Partitioner<Reading, Text> {
    @Override
    public int getPartition(Reading key, Text value, int partitions) {
      return (Character.toLowerCase(key.station.charAt(0)) - 'a') % partitions;
    }
  }

  /** Numbers its groups in a static field, and ends with their count. */
  public static class Groups extends Reducer<Reading, Text, IntWritable, Text> {
    private static int groups;

    @Override
    protected void reduce(Reading key, Iterable<Text> values, Context context)
        throws IOException, InterruptedException {
      StringBuilder all = new StringBuilder();
      for (Text value : values) {
        all.append(value).append(key.degrees);
      }
      context.write(new IntWritable(++groups), new Text(all.toString()));
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      context.write(new IntWritable(groups), new Text("end"));
    }
  }
}
