package io.millrace.clients.bundled;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import io.millrace.clients.JobChain;
import java.io.File;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;
import org.apache.hadoop.util.ToolRunner;

/**
 * Counts users with Guava and Jackson, and writes with each count which copies a task was given.
 */
public final class LibraryVersions extends JobChain {
  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new LibraryVersions(), args));
  }

  @Override
  protected Step[] steps() {
    return new Step[] {LibraryVersions::count};
  }

  private static void count(Job job) {
    job.setMapperClass(Describe.class);
    job.setReducerClass(LongSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(LongWritable.class);
  }

  static final class Describe extends Mapper<LongWritable, Text, Text, LongWritable> {
    private final ObjectMapper json = new ObjectMapper();
    private final String guava =
        new File(Splitter.class.getProtectionDomain().getCodeSource().getLocation().getPath())
            .getName();

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String user = Splitter.on('\t').splitToList(line.toString()).get(0);
      String key = json.writeValueAsString(List.of(user, guava, "jackson-" + json.version()));
      context.write(new Text(key), new LongWritable(1));
    }
  }
}
