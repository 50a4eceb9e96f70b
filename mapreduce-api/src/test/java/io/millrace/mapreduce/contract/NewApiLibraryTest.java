package io.millrace.mapreduce.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mapreduce.testing.Engines;
import io.millrace.mapreduce.testing.JobResult;
import java.io.IOException;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.MarkableIterator;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.chain.ChainMapper;
import org.apache.hadoop.mapreduce.lib.chain.ChainReducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.join.CompositeInputFormat;
import org.apache.hadoop.mapreduce.lib.map.InverseMapper;
import org.apache.hadoop.mapreduce.lib.map.MultithreadedMapper;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.LazyOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.MultipleOutputs;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.mapreduce.lib.partition.InputSampler;
import org.apache.hadoop.mapreduce.lib.partition.TotalOrderPartitioner;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;
import org.junit.Rule;
import org.junit.Test;

/** Hadoop's library classes of the {@code mapreduce} API, against stock Hadoop. */
@SuppressWarnings("SameNameButDifferent") // Hadoop calls both contexts Context.
public class NewApiLibraryTest {
  @Rule public final Engines engines = new Engines();

  @Test
  public void multipleInputsUseEachPathsFormatAndMapper() throws Exception {
    Path words = engines.write("words", "a b a\n");
    Path pairs = engines.write("pairs", "key\tb c\n");

    JobResult result =
        engines.assertAgree(
            job -> {
              MultipleInputs.addInputPath(
                  job, words, TextInputFormat.class, TokenCounterMapper.class);
              MultipleInputs.addInputPath(
                  job, pairs, KeyValueTextInputFormat.class, TokenCounterMapper.class);
              sumCounts(job);
            });

    assertThat(result.lines()).containsExactly("a\t2", "b\t2", "c\t1");
  }

  @Test
  public void namedOutputsAndSideFilesOfMapsAreCommittedAndLazyPartsAreNot() throws Exception {
    Path input = engines.write("input", "a\nb\n");

    JobResult result =
        engines.assertAgree(
            job -> {
              FileInputFormat.addInputPath(job, input);
              job.setMapperClass(Scattering.class);
              job.setNumReduceTasks(2);
              LazyOutputFormat.setOutputFormatClass(job, TextOutputFormat.class);
              MultipleOutputs.addNamedOutput(
                  job, "named", SequenceFileOutputFormat.class, LongWritable.class, Text.class);
            });

    assertThat(result.files())
        .containsOnlyKeys(
            "_SUCCESS",
            "a/",
            "a/part-m-00000",
            "b/",
            "b/part-m-00000",
            "named-m-00000",
            "side-m-00000.txt");
  }

  @Test
  public void chainedAndMultithreadedMappersLoseNothing() throws Exception {
    Path input = engines.write("input", "a b\nb c\n".repeat(2000));

    JobResult chained =
        engines.assertAgree(
            job -> {
              FileInputFormat.addInputPath(job, input);
              Configuration none = new Configuration(false);
              ChainMapper.addMapper(
                  job,
                  Mapper.class,
                  LongWritable.class,
                  Text.class,
                  LongWritable.class,
                  Text.class,
                  none);
              ChainMapper.addMapper(
                  job,
                  TokenCounterMapper.class,
                  LongWritable.class,
                  Text.class,
                  Text.class,
                  IntWritable.class,
                  none);
              ChainReducer.setReducer(
                  job,
                  IntSumReducer.class,
                  Text.class,
                  IntWritable.class,
                  Text.class,
                  IntWritable.class,
                  none);
              ChainReducer.addMapper(
                  job,
                  InverseMapper.class,
                  Text.class,
                  IntWritable.class,
                  IntWritable.class,
                  Text.class,
                  none);
            });
    JobResult threaded =
        engines.assertAgree(
            job -> {
              FileInputFormat.addInputPath(job, input);
              job.setMapperClass(MultithreadedMapper.class);
              MultithreadedMapper.setMapperClass(job, Numbering.class);
              job.setReducerClass(LongSumReducer.class);
              job.setOutputKeyClass(Text.class);
              job.setOutputValueClass(LongWritable.class);
            });

    assertThat(chained.lines()).containsExactly("2000\ta", "4000\tb", "2000\tc");
    assertThat(threaded.lines()).hasSize(2);
  }

  @Test
  public void aMapSideJoinMatchesSortedFiles() throws Exception {
    Path left = engines.write("left", "a\t1\nb\t2\nb\t3\n");
    Path right = engines.write("right", "b\tx\nc\ty\n");

    JobResult result =
        engines.assertAgree(
            job -> {
              job.setInputFormatClass(CompositeInputFormat.class);
              job.getConfiguration()
                  .set(
                      CompositeInputFormat.JOIN_EXPR,
                      CompositeInputFormat.compose(
                          "inner", KeyValueTextInputFormat.class, left, right));
              job.setNumReduceTasks(0);
            });

    assertThat(result.lines()).containsExactly("b\t[2,x]", "b\t[3,x]");
  }

  @Test
  public void totalOrderPartitionsAreSortedAcrossFiles() throws Exception {
    Path input =
        engines.write(
            "input",
            new Random(1)
                .ints(900, 0, 1 << 30)
                .mapToObj(key -> key + "\tv\n")
                .collect(Collectors.joining()));

    JobResult result =
        engines.assertAgree(
            job -> {
              FileInputFormat.addInputPath(job, input);
              job.setInputFormatClass(KeyValueTextInputFormat.class);
              job.setOutputKeyClass(Text.class);
              job.setNumReduceTasks(3);
              job.setPartitionerClass(TotalOrderPartitioner.class);
              TotalOrderPartitioner.setPartitionFile(
                  job.getConfiguration(), engines.path("bounds"));
              InputSampler.writePartitionFile(job, new InputSampler.IntervalSampler<>(0.1));
            });

    assertThat(result.lines()).hasSize(900).isSorted();
    assertThat(result.files().get("part-r-00001")).isNotEmpty();
  }

  @Test
  public void markedValuesAreReadAgainFromMemoryAndFromDisk() throws Exception {
    Path input =
        engines.write(
            "input", "few\tx\n".repeat(3) + ("many\t" + "y".repeat(1000) + "\n").repeat(3000));

    JobResult result =
        engines.assertAgree(
            job -> {
              FileInputFormat.addInputPath(job, input);
              job.setInputFormatClass(KeyValueTextInputFormat.class);
              job.setOutputKeyClass(Text.class);
              job.setReducerClass(Rereading.class);
            });

    assertThat(result.lines()).containsExactly("few\t3 3 3", "many\t3000000 3000000 3000000");
  }

  private static void sumCounts(Job job) {
    job.setReducerClass(IntSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
  }

  public static class Numbering extends Mapper<LongWritable, Text, Text, LongWritable> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      context.write(line, offset);
    }
  }

  public static class Scattering extends Mapper<LongWritable, Text, LongWritable, Text> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      MultipleOutputs<LongWritable, Text> outputs = new MultipleOutputs<>(context);
      while (context.nextKeyValue()) {
        Text line = context.getCurrentValue();
        outputs.write("named", context.getCurrentKey(), line);
        outputs.write(context.getCurrentKey(), line, line + "/part");
      }
      outputs.close();
      Path side = FileOutputFormat.getPathForWorkFile(context, "side", ".txt");
      try (var out = side.getFileSystem(context.getConfiguration()).create(side)) {
        out.writeBytes("by hand\n");
      }
    }
  }

  public static class Rereading extends Reducer<Text, Text, Text, Text> {
    @Override
    protected void reduce(Text key, Iterable<Text> values, Context context)
        throws IOException, InterruptedException {
      MarkableIterator<Text> marked = new MarkableIterator<>(values.iterator());
      marked.mark();
      StringJoiner passes = new StringJoiner(" ");
      for (int pass = 0; pass < 3; pass++) {
        long bytes = 0;
        while (marked.hasNext()) {
          bytes += marked.next().getLength();
        }
        passes.add(Long.toString(bytes));
        marked.reset();
      }
      context.write(key, new Text(passes.toString()));
    }
  }
}
