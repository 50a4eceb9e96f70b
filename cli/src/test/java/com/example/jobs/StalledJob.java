package com.example.jobs;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.GenericOptionsParser;

/** Copies IN to OUT, but before it commits calls the loopback port in the setting "port". */
public final class StalledJob {
  private StalledJob() {}

  /** Waits until the other end hangs up. */
  public static final class StalledReducer extends Reducer<LongWritable, Text, LongWritable, Text> {
    @Override
    protected void cleanup(Context context) throws IOException {
      int port = context.getConfiguration().getInt("port", 0);
      try (SocketChannel test =
          SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port))) {
        test.read(ByteBuffer.allocate(1));
      }
    }
  }

  /** Returns while the job runs, where most drivers wait and then call {@code System.exit}. */
  public static void main(String[] args) throws Exception {
    GenericOptionsParser options = new GenericOptionsParser(args);
    Job job = Job.getInstance(options.getConfiguration());
    job.setJarByClass(StalledJob.class);
    job.setReducerClass(StalledReducer.class);
    FileInputFormat.addInputPath(job, new Path(options.getRemainingArgs()[0]));
    FileOutputFormat.setOutputPath(job, new Path(options.getRemainingArgs()[1]));
    job.submit();
  }
}
