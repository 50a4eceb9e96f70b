package io.millrace.mapreduce.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mapreduce.testing.Engines;
import io.millrace.mapreduce.testing.JobResult;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.MarkableIterator;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.junit.Rule;
import org.junit.Test;

/** Jobs see the same objects reused as on Hadoop, and may spoil whatever they have written. */
@SuppressWarnings("SameNameButDifferent") // Mappers and reducers each have a Context.
public class ObjectReuseTest {
  @Rule public final Engines engines = new Engines();

  @Test
  public void whatAMapperWroteSurvivesItsChanges() throws Exception {
    for (int reducers : List.of(0, 1)) {
      JobResult result = agree(job -> job.setNumReduceTasks(reducers));
      assertThat(result.lines()).contains("a1\tv0", "a2\tv6").hasSize(6);
    }
  }

  @Test
  public void aReducerOrCombinerMaySpoilKeysAndValuesThatRepeat() throws Exception {
    JobResult result =
        agree(
            job -> {
              job.setCombinerClass(Spoiling.class);
              job.setReducerClass(Spoiling.class);
            });
    assertThat(result.lines()).filteredOn("c1\tsame"::equals).hasSize(3);
  }

  @Test
  public void theNewApiReusesOneValueAndMovesTheKeyAlong() throws Exception {
    JobResult result =
        agree(
            job -> {
              job.setGroupingComparatorClass(KeyKind.ByInitial.class);
              job.setReducerClass(Hoarding.class);
            });
    assertThat(result.lines()).contains("a2\t[v6, v6]");
  }

  @Test
  public void theOldApiReusesOneValueAndKeepsTheFirstKey() throws Exception {
    JobResult result =
        agree(
            job -> {
              job.setGroupingComparatorClass(KeyKind.ByInitial.class);
              ((JobConf) job.getConfiguration()).setReducerClass(OldHoarding.class);
            });
    assertThat(result.lines()).contains("a1\t[v6, v6]");
  }

  @Test
  public void markedValuesAreReadAgain() throws Exception {
    JobResult result =
        agree(
            job -> {
              job.setGroupingComparatorClass(KeyKind.ByInitial.class);
              job.setReducerClass(Rereading.class);
            });
    assertThat(result.lines()).contains("a2\t[v0, v6, v0, v6]");
  }

  private JobResult agree(Consumer<Job> details) throws Exception {
    var input = engines.write("in", "a1\nb1\na2\nc1\nc1\nc1\n");
    return engines.assertAgree(
        job -> {
          FileInputFormat.addInputPath(job, input);
          job.setMapperClass(Overwriting.class);
          job.setOutputKeyClass(Text.class);
          details.accept(job);
        });
  }

  static final class Overwriting extends Mapper<LongWritable, Text, Text, Text> {
    private final Text value = new Text();

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      value.set(line.charAt(0) == 'c' ? "same" : "v" + offset);
      context.write(line, value);
      line.getBytes()[0] = '!';
      value.getBytes()[0] = '!';
      offset.set(-1);
    }
  }

  static final class Spoiling extends Reducer<Text, Text, Text, Text> {
    @Override
    protected void reduce(Text key, Iterable<Text> values, Context context)
        throws IOException, InterruptedException {
      for (Text value : values) {
        context.write(key, value);
        key.getBytes()[0] = '!';
        value.getBytes()[0] = '!';
      }
    }
  }

  static final class Hoarding extends Reducer<Text, Text, Text, Text> {
    @Override
    protected void reduce(Text key, Iterable<Text> values, Context context)
        throws IOException, InterruptedException {
      context.write(key, hoard(values.iterator()));
    }
  }

  static final class OldHoarding extends MapReduceBase
      implements org.apache.hadoop.mapred.Reducer<Text, Text, Text, Text> {
    @Override
    public void reduce(
        Text key, Iterator<Text> values, OutputCollector<Text, Text> output, Reporter reporter)
        throws IOException {
      output.collect(key, hoard(values));
    }
  }

  static final class Rereading extends Reducer<Text, Text, Text, Text> {
    @Override
    protected void reduce(Text key, Iterable<Text> values, Context context)
        throws IOException, InterruptedException {
      MarkableIterator<Text> iterator = new MarkableIterator<>(values.iterator());
      List<String> seen = new ArrayList<>();
      iterator.mark();
      iterator.forEachRemaining(value -> seen.add(value.toString()));
      iterator.reset();
      iterator.forEachRemaining(value -> seen.add(value.toString()));
      context.write(key, new Text(seen.toString()));
    }
  }

  private static Text hoard(Iterator<Text> values) {
    List<Text> kept = new ArrayList<>();
    values.forEachRemaining(kept::add);
    return new Text(kept.toString());
  }
}
