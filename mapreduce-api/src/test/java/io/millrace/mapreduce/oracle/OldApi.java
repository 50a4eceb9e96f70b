package io.millrace.mapreduce.oracle;

import java.io.IOException;
import java.util.Iterator;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.Mapper;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Partitioner;
import org.apache.hadoop.mapred.Reducer;
import org.apache.hadoop.mapred.Reporter;

/** The {@link Steps} as classes of the {@code mapred} API. */
abstract class OldApi extends MapReduceBase {
  Steps steps;

  @Override
  public void configure(JobConf conf) {
    steps = new Steps(conf);
  }

  static final class Mapping extends OldApi implements Mapper<LongWritable, Text, Object, Object> {
    @Override
    public void map(
        LongWritable offset, Text line, OutputCollector<Object, Object> output, Reporter reporter)
        throws IOException {
      for (var record : steps.map(line)) {
        output.collect(record.getKey(), record.getValue());
      }
    }
  }

  static final class Combining extends OldApi implements Reducer<Object, Object, Object, Object> {
    @Override
    public void reduce(
        Object key,
        Iterator<Object> values,
        OutputCollector<Object, Object> output,
        Reporter reporter)
        throws IOException {
      var record = steps.combine(key, values);
      output.collect(record.getKey(), record.getValue());
    }
  }

  static final class Reducing extends OldApi implements Reducer<Object, Object, Text, Text> {
    @Override
    public void reduce(
        Object key, Iterator<Object> values, OutputCollector<Text, Text> output, Reporter reporter)
        throws IOException {
      for (Text line : steps.reduce(key, values)) {
        output.collect(line, new Text("old"));
      }
    }
  }

  static final class ByValue extends OldApi implements Partitioner<Object, Object> {
    @Override
    public int getPartition(Object key, Object value, int partitions) {
      return Math.floorMod(Steps.number(value), partitions);
    }
  }
}
