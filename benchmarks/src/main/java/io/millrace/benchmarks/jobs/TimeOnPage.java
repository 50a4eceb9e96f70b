package io.millrace.benchmarks.jobs;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Sums the seconds spent on each page on each day. Its key has no raw comparator. */
public final class TimeOnPage extends Configured implements Tool {
  private static final int SECONDS_PER_DAY = 86_400;

  /** Ordered by page, and then with the latest day first. */
  public static final class PageDay implements WritableComparable<PageDay> {
    private String page = "";
    private int day;

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeUTF(page);
      out.writeInt(day);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      page = in.readUTF();
      day = in.readInt();
    }

    @Override
    public int compareTo(PageDay other) {
      int byPage = page.compareTo(other.page);
      return byPage != 0 ? byPage : Integer.compare(other.day, day);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof PageDay key && compareTo(key) == 0;
    }

    @Override
    public int hashCode() {
      return 31 * page.hashCode() + day;
    }

    @Override
    public String toString() {
      return page + "\t" + day;
    }
  }

  /** Parses a line of user, time, page and seconds. */
  public static final class VisitMapper extends Mapper<LongWritable, Text, PageDay, LongWritable> {
    private final PageDay key = new PageDay();
    private final LongWritable seconds = new LongWritable();

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] fields = line.toString().split("\t", -1);
      key.page = fields[2];
      key.day = (int) (Long.parseLong(fields[1]) / SECONDS_PER_DAY);
      seconds.set(Long.parseLong(fields[3]));
      context.write(key, seconds);
    }
  }

  @Override
  public int run(String[] args) throws Exception {
    Job job = Job.getInstance(getConf(), "time on page");
    job.setJarByClass(TimeOnPage.class);
    job.setMapperClass(VisitMapper.class);
    job.setReducerClass(LongSumReducer.class);
    job.setOutputKeyClass(PageDay.class);
    job.setOutputValueClass(LongWritable.class);
    return FileJob.run(job, args);
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new TimeOnPage(), args));
  }
}
