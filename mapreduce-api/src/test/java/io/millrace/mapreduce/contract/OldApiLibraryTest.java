package io.millrace.mapreduce.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mapreduce.testing.Engines;
import io.millrace.mapreduce.testing.JobResult;
import io.millrace.mapreduce.testing.JobSetup;
import java.io.IOException;
import java.util.Iterator;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.KeyValueTextInputFormat;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reducer;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.TextInputFormat;
import org.apache.hadoop.mapred.TextOutputFormat;
import org.apache.hadoop.mapred.join.CompositeInputFormat;
import org.apache.hadoop.mapred.lib.ChainMapper;
import org.apache.hadoop.mapred.lib.ChainReducer;
import org.apache.hadoop.mapred.lib.IdentityMapper;
import org.apache.hadoop.mapred.lib.IdentityReducer;
import org.apache.hadoop.mapred.lib.InverseMapper;
import org.apache.hadoop.mapred.lib.LazyOutputFormat;
import org.apache.hadoop.mapred.lib.LongSumReducer;
import org.apache.hadoop.mapred.lib.MultipleInputs;
import org.apache.hadoop.mapred.lib.MultipleOutputs;
import org.apache.hadoop.mapred.lib.MultithreadedMapRunner;
import org.apache.hadoop.mapred.lib.TokenCountMapper;
import org.apache.hadoop.mapred.lib.aggregate.ValueAggregatorBaseDescriptor;
import org.apache.hadoop.mapred.lib.aggregate.ValueAggregatorCombiner;
import org.apache.hadoop.mapred.lib.aggregate.ValueAggregatorMapper;
import org.apache.hadoop.mapred.lib.aggregate.ValueAggregatorReducer;
import org.junit.Rule;
import org.junit.Test;

/** Hadoop's library classes of the {@code mapred} API, against stock Hadoop. */
public class OldApiLibraryTest {
  @Rule public final Engines engines = new Engines();

  @Test
  public void multipleInputsAndOutputsWorkTogether() throws Exception {
    Path words = engines.write("words", "a b a\n");
    Path pairs = engines.write("pairs", "key\tb c\n");

    JobResult result =
        agree(
            job -> {
              MultipleInputs.addInputPath(
                  job, words, TextInputFormat.class, TokenCountMapper.class);
              MultipleInputs.addInputPath(
                  job, pairs, KeyValueTextInputFormat.class, TokenCountMapper.class);
              job.setReducerClass(Diverting.class);
              LazyOutputFormat.setOutputFormatClass(job, TextOutputFormat.class);
              MultipleOutputs.addMultiNamedOutput(
                  job, "word", TextOutputFormat.class, Text.class, LongWritable.class);
            });

    assertThat(result.files())
        .containsOnlyKeys("_SUCCESS", "word_a-r-00000", "word_b-r-00000", "word_c-r-00000");
  }

  @Test
  public void chainedAndMultithreadedMappersLoseNothing() throws Exception {
    Path input = engines.write("input", "a b\nb c\n".repeat(2000));

    JobResult chained =
        agree(
            job -> {
              FileInputFormat.addInputPath(job, input);
              chain(job);
            });
    JobResult threaded =
        agree(
            job -> {
              FileInputFormat.addInputPath(job, input);
              job.setMapRunnerClass(MultithreadedMapRunner.class);
              job.setMapperClass(TokenCountMapper.class);
              job.setReducerClass(LongSumReducer.class);
            });

    assertThat(chained.lines()).containsExactly("2000\ta", "4000\tb", "2000\tc");
    assertThat(threaded.lines()).containsExactly("a\t2000", "b\t4000", "c\t2000");
  }

  @Test
  public void aMapSideJoinKeepsUnmatchedKeys() throws Exception {
    Path left = engines.write("left", "a\t1\nb\t2\n");
    Path right = engines.write("right", "b\tx\nc\ty\n");

    JobResult result =
        agree(
            job -> {
              job.setInputFormat(CompositeInputFormat.class);
              job.set(
                  "mapreduce.join.expr",
                  CompositeInputFormat.compose(
                      "outer", KeyValueTextInputFormat.class, left, right));
              job.setNumReduceTasks(0);
            });

    assertThat(result.lines()).containsExactly("a\t[1,]", "b\t[2,x]", "c\t[,y]");
  }

  @Test
  public void valueAggregatorsSumWhatTheirDescriptorsEmit() throws Exception {
    Path input = engines.write("input", "a\nb\nc\n");

    JobResult result =
        agree(
            job -> {
              FileInputFormat.addInputPath(job, input);
              job.setInt("aggregator.descriptor.num", 1);
              job.set(
                  "aggregator.descriptor.0",
                  "UserDefined," + ValueAggregatorBaseDescriptor.class.getName());
              job.setMapperClass(ValueAggregatorMapper.class);
              job.setCombinerClass(ValueAggregatorCombiner.class);
              job.setReducerClass(ValueAggregatorReducer.class);
              job.setOutputValueClass(Text.class);
            });

    assertThat(result.lines()).contains("record_count\t3");
  }

  @Test
  public void aReducerThatSkipsItsValuesStillMakesProgress() throws Exception {
    Path input = engines.write("input", "a a b b c c d d\n");

    JobResult result =
        engines.run(
            engines.millrace(),
            setup(
                job -> {
                  FileInputFormat.addInputPath(job, input);
                  job.setMapperClass(TokenCountMapper.class);
                  job.setReducerClass(Gauging.class);
                }));

    // Two thirds for copying and sorting, and then records 1, 3, 5 and 7 of 8.
    assertThat(result.lines()).containsExactly("a\t71", "b\t80", "c\t88", "d\t96");
  }

  @SuppressWarnings({"unchecked", "rawtypes"}) // A class literal cannot name type arguments.
  private static void chain(JobConf job) {
    JobConf none = new JobConf(false);
    ChainMapper.addMapper(
        job,
        (Class) TokenCountMapper.class,
        LongWritable.class,
        Text.class,
        Text.class,
        LongWritable.class,
        true,
        none);
    ChainReducer.setReducer(
        job,
        (Class) LongSumReducer.class,
        Text.class,
        LongWritable.class,
        Text.class,
        LongWritable.class,
        true,
        new JobConf(none));
    ChainReducer.addMapper(
        job,
        (Class) InverseMapper.class,
        Text.class,
        LongWritable.class,
        LongWritable.class,
        Text.class,
        false,
        new JobConf(false));
  }

  private JobResult agree(Consumer<JobConf> settings) throws Exception {
    return engines.assertAgree(setup(settings));
  }

  private static JobSetup setup(Consumer<JobConf> settings) {
    return job -> {
      JobConf conf = (JobConf) job.getConfiguration();
      conf.setMapperClass(IdentityMapper.class);
      conf.setReducerClass(IdentityReducer.class);
      conf.setOutputKeyClass(Text.class);
      conf.setOutputValueClass(LongWritable.class);
      settings.accept(conf);
    };
  }

  public static class Diverting implements Reducer<Text, LongWritable, Text, LongWritable> {
    private MultipleOutputs outputs;

    @Override
    public void configure(JobConf job) {
      outputs = new MultipleOutputs(job);
    }

    @Override
    @SuppressWarnings("unchecked") // Hadoop returns a raw collector.
    public void reduce(
        Text word,
        Iterator<LongWritable> counts,
        OutputCollector<Text, LongWritable> unused,
        Reporter reporter)
        throws IOException {
      while (counts.hasNext()) {
        outputs.getCollector("word", word.toString(), reporter).collect(word, counts.next());
      }
    }

    @Override
    public void close() throws IOException {
      outputs.close();
    }
  }

  public static class Gauging extends MapReduceBase
      implements Reducer<Text, LongWritable, Text, LongWritable> {
    @Override
    public void reduce(
        Text word,
        Iterator<LongWritable> unread,
        OutputCollector<Text, LongWritable> output,
        Reporter reporter)
        throws IOException {
      output.collect(word, new LongWritable((long) Math.ceil(100.0 * reporter.getProgress())));
    }
  }
}
