package io.millrace.mapreduce.oracle;

import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;

/** The {@link Steps} as classes of the {@code mapreduce} API. */
@SuppressWarnings("SameNameButDifferent") // Mappers and reducers each have a Context.
final class NewApi {
  private NewApi() {}

  static final class Mapping extends Mapper<LongWritable, Text, Object, Object> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      Steps steps = new Steps(context.getConfiguration());
      while (context.nextKeyValue()) {
        for (var record : steps.map(context.getCurrentValue())) {
          context.write(record.getKey(), record.getValue());
        }
      }
    }
  }

  static final class Combining extends Reducer<Object, Object, Object, Object> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      Steps steps = new Steps(context.getConfiguration());
      while (context.nextKey()) {
        var record = steps.combine(context.getCurrentKey(), context.getValues().iterator());
        context.write(record.getKey(), record.getValue());
      }
    }
  }

  static final class Reducing extends Reducer<Object, Object, Text, Text> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      Steps steps = new Steps(context.getConfiguration());
      while (context.nextKey()) {
        for (Text line : steps.reduce(context.getCurrentKey(), context.getValues().iterator())) {
          context.write(line, new Text("new"));
        }
      }
    }
  }

  static final class ByValue extends Partitioner<Object, Object> {
    @Override
    public int getPartition(Object key, Object value, int partitions) {
      return Math.floorMod(Steps.number(value), partitions);
    }
  }
}
