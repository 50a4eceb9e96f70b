package io.millrace.benchmarks.jobs;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Counts each user's sessions, by a secondary sort that delivers visits in order of time. */
@SuppressWarnings("SameNameButDifferent") // A mapper and a reducer each inherit a Context.
public final class Sessions extends Configured implements Tool {
  private static final long LONGEST_PAUSE_SECONDS = 1800;

  /** A user and a time, neither negative. */
  public static final class UserTime implements WritableComparable<UserTime> {
    private int user;
    private long time;

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeInt(user);
      out.writeLong(time);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      user = in.readInt();
      time = in.readLong();
    }

    @Override
    public int compareTo(UserTime other) {
      return user != other.user
          ? Integer.compare(user, other.user)
          : Long.compare(time, other.time);
    }
  }

  /** The order of {@link UserTime}, on its bytes. */
  public static final class ByUserAndTime extends WritableComparator {
    public ByUserAndTime() {
      super(UserTime.class);
    }

    @Override
    public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
      int byUser = Integer.compare(readInt(a, aStart), readInt(b, bStart));
      return byUser != 0
          ? byUser
          : Long.compare(readLong(a, aStart + Integer.BYTES), readLong(b, bStart + Integer.BYTES));
    }
  }

  /** Puts all visits of a user in one group. */
  public static final class ByUser extends WritableComparator {
    public ByUser() {
      super(UserTime.class, true);
    }

    @Override
    @SuppressWarnings("rawtypes") // Hadoop's signature.
    public int compare(WritableComparable a, WritableComparable b) {
      return Integer.compare(((UserTime) a).user, ((UserTime) b).user);
    }
  }

  /** Sends all visits of a user to one reducer. */
  public static final class UserPartitioner extends Partitioner<UserTime, IntWritable> {
    @Override
    public int getPartition(UserTime key, IntWritable seconds, int partitions) {
      return key.user % partitions;
    }
  }

  /** Parses a line of user, time, page and seconds. */
  public static final class VisitMapper extends Mapper<LongWritable, Text, UserTime, IntWritable> {
    private final UserTime key = new UserTime();
    private final IntWritable seconds = new IntWritable();

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] fields = line.toString().split("\t", -1);
      key.user = Integer.parseInt(fields[0]);
      key.time = Long.parseLong(fields[1]);
      seconds.set(Integer.parseInt(fields[3]));
      context.write(key, seconds);
    }
  }

  /** Writes a user's number of sessions, seconds in all, and time of the last visit. */
  public static final class SessionReducer
      extends Reducer<UserTime, IntWritable, IntWritable, Text> {
    @Override
    protected void reduce(UserTime key, Iterable<IntWritable> visits, Context context)
        throws IOException, InterruptedException {
      int sessions = 1;
      long seconds = 0;
      long last = key.time;
      for (IntWritable visit : visits) {
        if (key.time - last > LONGEST_PAUSE_SECONDS) {
          sessions++;
        }
        last = key.time;
        seconds += visit.get();
      }
      context.write(new IntWritable(key.user), new Text(sessions + "\t" + seconds + "\t" + last));
    }
  }

  @Override
  public int run(String[] args) throws Exception {
    Job job = Job.getInstance(getConf(), "sessions");
    job.setJarByClass(Sessions.class);
    job.setMapperClass(VisitMapper.class);
    job.setMapOutputKeyClass(UserTime.class);
    job.setMapOutputValueClass(IntWritable.class);
    job.setPartitionerClass(UserPartitioner.class);
    job.setSortComparatorClass(ByUserAndTime.class);
    job.setGroupingComparatorClass(ByUser.class);
    job.setReducerClass(SessionReducer.class);
    job.setOutputKeyClass(IntWritable.class);
    job.setOutputValueClass(Text.class);
    return FileJob.run(job, args);
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new Sessions(), args));
  }
}
