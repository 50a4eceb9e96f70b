package com.example.jobs;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.GenericOptionsParser;

/** Puts the text of its cache file before each line of IN. Its driver does not wait for it. */
public final class Greetings {
  private Greetings() {}

  /** Tells the loopback port in the setting "port" its process id, and waits for it to hang up. */
  public static final class Greeter extends Mapper<LongWritable, Text, Text, Text> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      System.out.println("Greeting " + line);
      Configuration conf = context.getConfiguration();
      var test = new InetSocketAddress(InetAddress.getLoopbackAddress(), conf.getInt("port", 0));
      try (SocketChannel channel = SocketChannel.open(test)) {
        channel.write(ByteBuffer.allocate(Long.BYTES).putLong(0, ProcessHandle.current().pid()));
        channel.read(ByteBuffer.allocate(1));
      }
      Path greeting = new Path(context.getCacheFiles()[0].getPath());
      try (InputStream in = greeting.getFileSystem(conf).open(greeting)) {
        context.write(new Text(in.readAllBytes()), line);
      }
    }
  }

  public static void main(String[] args) throws Exception {
    GenericOptionsParser options = new GenericOptionsParser(args);
    Job job = Job.getInstance(options.getConfiguration(), "greetings");
    job.setJarByClass(Greetings.class);
    job.setMapperClass(Greeter.class);
    job.setOutputKeyClass(Text.class);
    FileInputFormat.addInputPath(job, new Path(options.getRemainingArgs()[0]));
    FileOutputFormat.setOutputPath(job, new Path(options.getRemainingArgs()[1]));
    job.submit();
    System.out.print(job.getJobID());
  }
}
