package io.millrace.mapreduce.workflow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mapreduce.testing.Engines;
import io.millrace.mapreduce.testing.JobResult;
import io.millrace.mapreduce.workflow.Comparison.Outcome;
import io.millrace.mapreduce.workflow.Site.Initials;
import io.millrace.mapreduce.workflow.Site.Words;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.lib.IdentityMapper;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;
import org.junit.Rule;
import org.junit.Test;

/** Workflows whose jobs are fused give what stock Hadoop gives. */
@SuppressWarnings("SameNameButDifferent") // A mapper and a reducer each inherit a Context.
public class FusedWorkflowTest {
  @Rule public final Engines engines = new Engines();
  private final Comparison comparison = new Comparison(engines);

  @Test
  public void aChainOfManyBatchesWritesOnlyItsLastDirectory() throws Exception {
    comparison.writeText(25_000);
    Outcome outcome =
        comparison.check(
            site -> {
              Job combined = site.sum("b", Initials.class, "a");
              combined.setCombinerClass(LongSumReducer.class);
              return List.of(site.count("a"), combined, site.sum("c", "b/part-*"));
            });
    assertThat(outcome.written()).containsExactly("c");
    assertThat(outcome.explanation())
        .startsWith("3 jobs in 1 stage graph\n")
        .contains("fused with \"a\": the mapper runs inside", "the identity mapper vanishes");
  }

  @Test
  public void mappersThatChangeTheirInputHarmNeitherEachOtherNorAKeptDirectory() throws Exception {
    Outcome outcome =
        comparison.check(
            site ->
                List.of(
                    site.count("a"),
                    site.mapOnly("left", "a"),
                    site.mapOnly("right", "a"),
                    site.sum("other", "a"),
                    site.sum("end", "left", "right", "other", "a")),
            "a");
    assertThat(outcome.written()).containsExactly("a", "end");
    assertThat(outcome.explanation()).startsWith("5 jobs in 1 stage graph\n");
  }

  @Test
  public void multipleInputsMixFusedJobsWithPlainFiles() throws Exception {
    Outcome outcome =
        comparison.check(
            site -> {
              Job lines = site.count("lines");
              lines.setOutputFormatClass(TextOutputFormat.class);
              Job join = site.sum("join");
              MultipleInputs.addInputPath(
                  join, site.path("a"), SequenceFileInputFormat.class, Initials.class);
              MultipleInputs.addInputPath(
                  join, site.path("lines"), TextInputFormat.class, Words.class);
              MultipleInputs.addInputPath(join, site.text(), TextInputFormat.class, Words.class);
              return List.of(site.count("a"), lines, join);
            });
    assertThat(outcome.written()).containsExactly("join");
  }

  /** Writes what a line reader cannot give back unchanged. */
  static class Awkward extends Reducer<Text, LongWritable, Text, Text> {
    @Override
    protected void reduce(Text word, Iterable<LongWritable> counts, Context context)
        throws IOException, InterruptedException {
      context.write(new Text("\uFEFFk\t" + word), new Text("a\nb\r\n" + word + "\r\rc\r"));
      context.write(null, word);
      context.write(new Text(), null);
      context.write(new Text(new byte[] {(byte) 0xC3, '\t'}), new Text());
    }
  }

  /** Shows where each line was cut. */
  static class Cuts extends Mapper<Text, Text, Text, LongWritable> {
    @Override
    protected void map(Text key, Text value, Context context)
        throws IOException, InterruptedException {
      context.write(new Text(Arrays.toString(key.copyBytes()) + value), new LongWritable(1));
    }
  }

  @Test
  public void textPassesThroughTheBytesThatItsFileWouldHold() throws Exception {
    comparison.writeText(12_000);
    Outcome outcome =
        comparison.check(
            site -> {
              Job text = site.count("text");
              text.setReducerClass(Awkward.class);
              text.setOutputFormatClass(TextOutputFormat.class);
              Job keyed = site.sum("keyed", Cuts.class, "text");
              keyed.setInputFormatClass(KeyValueTextInputFormat.class);
              Job lines = site.sum("lines", Words.class, "text");
              lines.setInputFormatClass(TextInputFormat.class);
              return List.of(text, keyed, lines);
            });
    assertThat(outcome.written()).containsExactly("keyed", "lines");
  }

  /** Changes the record that it is asked about. */
  static class Meddler extends Partitioner<Text, LongWritable> {
    @Override
    public int getPartition(Text key, LongWritable value, int partitions) {
      value.set(value.get() + 1);
      return key.getLength() % partitions;
    }
  }

  @Test
  public void aPartitionerBehindAVanishedMapperGetsCopies() throws Exception {
    Outcome outcome =
        comparison.check(
            site -> {
              Job next = site.sum("b", "a");
              next.setPartitionerClass(Meddler.class);
              return List.of(site.count("a"), next);
            },
            "a");
    assertThat(outcome.explanation()).contains("the identity mapper vanishes");
  }

  /** Prefixes each key with its job's setting. */
  static class Labeller extends Mapper<Text, LongWritable, Text, LongWritable> {
    private String label = "";

    @Override
    protected void setup(Context context) {
      Configuration conf = context.getConfiguration();
      label = conf.get("label", "none") + conf.get("mapreduce.task.ismap");
    }

    @Override
    protected void map(Text word, LongWritable count, Context context)
        throws IOException, InterruptedException {
      context.write(new Text(label + word), count);
    }
  }

  @Test
  public void eachHalfHasItsOwnJobsSettings() throws Exception {
    Outcome outcome =
        comparison.check(
            site -> {
              List<Job> jobs =
                  List.of(
                      site.count("a"),
                      site.sum("b", Labeller.class, "a"),
                      site.sum("c", Labeller.class, "b"));
              jobs.get(0).getConfiguration().set("label", "first");
              jobs.get(2).getConfiguration().set("label", "${mapreduce.job.name}");
              return jobs;
            });
    assertThat(outcome.written()).containsExactly("c");
  }

  /** Appends the content of its cache's one file to each key. */
  static class CacheReader extends Mapper<Text, LongWritable, Text, LongWritable> {
    private String suffix = "";

    @Override
    protected void setup(Context context) throws IOException {
      try (InputStream in =
          FileSystem.getLocal(context.getConfiguration()).open(new Path("suffix"))) {
        suffix = new String(in.readAllBytes(), UTF_8) + context.getCacheFiles().length;
      }
    }

    @Override
    protected void map(Text word, LongWritable count, Context context)
        throws IOException, InterruptedException {
      context.write(new Text(word + suffix), count);
    }
  }

  @Test
  public void halvesOfOneTaskFindTheirOwnFilesUnderOneLinkName() throws Exception {
    Site site = comparison.site(engines.millrace());
    Job b = site.sum("b", CacheReader.class, "a");
    b.setNumReduceTasks(0);
    b.addCacheFile(URI.create(engines.write("one", "-b") + "#suffix"));
    Job c = site.sum("c", CacheReader.class, "b");
    c.addCacheFile(URI.create(engines.write("two", "-c") + "#suffix"));

    WorkflowResult result = Workflow.of(site.count("a"), b, c).run(false);

    assertThat(result.failure()).isEmpty();
    assertThat(site.has("a") || site.has("b")).isFalse();
    assertThat(JobResult.of(c, new Counters()).lines())
        .isNotEmpty()
        .allMatch(line -> line.contains("-b1-c1\t"));
  }

  private static JobConf oldJob(Site site, String name, Path input) {
    JobConf job = new JobConf(site.conf());
    job.setJobName(name);
    job.setNumReduceTasks(2);
    job.setMapperClass(org.apache.hadoop.mapred.lib.TokenCountMapper.class);
    job.setReducerClass(org.apache.hadoop.mapred.lib.LongSumReducer.class);
    job.setOutputKeyClass(Text.class);
    org.apache.hadoop.mapred.FileInputFormat.setInputPaths(job, input);
    org.apache.hadoop.mapred.FileOutputFormat.setOutputPath(job, site.path(name));
    job.setOutputValueClass(LongWritable.class);
    return job;
  }

  @Test
  public void oldAndNewApisAreFusedWithEachOther() throws Exception {
    Outcome outcome =
        comparison.check(
            site -> {
              JobConf second = oldJob(site, "b", site.path("a"));
              second.setOutputFormat(org.apache.hadoop.mapred.SequenceFileOutputFormat.class);
              JobConf last = oldJob(site, "d", site.text());
              org.apache.hadoop.mapred.lib.MultipleInputs.addInputPath(
                  last,
                  site.path("c"),
                  org.apache.hadoop.mapred.SequenceFileInputFormat.class,
                  IdentityMapper.class);
              return List.of(
                  Job.getInstance(oldJob(site, "a", site.text())),
                  Job.getInstance(second),
                  site.sum("c", Initials.class, "b"),
                  Job.getInstance(last));
            });
    assertThat(outcome.written()).containsExactly("d");
  }

  @Test
  public void jobConfsInAnyOrderAndAnOldJobControlGiveOneResult() throws Exception {
    Site plain = comparison.site(engines.millrace("millrace.isolation=loader"));
    JobConf last = oldJob(plain, "b", plain.path("a"));
    WorkflowResult result = Workflow.of(last, oldJob(plain, "a", plain.text())).run(false);

    Site site = comparison.site(engines.millrace());
    var first = new org.apache.hadoop.mapred.jobcontrol.Job(oldJob(site, "a", site.text()));
    var second = new org.apache.hadoop.mapred.jobcontrol.Job(oldJob(site, "b", site.path("a")));
    second.addDependingJob(first);
    var control = new org.apache.hadoop.mapred.jobcontrol.JobControl("group");
    control.addJobs(List.of(second, first));
    WorkflowResult controlled = Workflow.of(control).run(false);

    JobResult.of(second.getJob(), controlled.counters(second.getJob()).orElseThrow())
        .assertSameAs(JobResult.of(Job.getInstance(last), result.counters(last).orElseThrow()));
    assertThat(plain.has("a") || site.has("a")).isFalse();
  }

  @Test
  public void aLongChainFinishesOnOneSlotWithLittleMemory() throws Exception {
    comparison.writeText(40_000);
    Site site = comparison.site(engines.millrace("millrace.slots=1", "millrace.memory=8m"));
    Workflow workflow = Workflow.of(site.count("0"));
    Job last = site.sum("end", "5", "5");
    for (int i = 1; i <= 5; i++) {
      workflow.add(site.sum("" + i, Labeller.class, "" + (i - 1)));
    }

    assertThat(workflow.add(last).run(false).failure()).isEmpty();

    assertThat(
            JobResult.of(last, new Counters()).lines().stream()
                .mapToLong(line -> Long.parseLong(line.substring(line.indexOf('\t') + 1)))
                .sum())
        .isEqualTo(2 * 2 * 3 * 40_000);
    assertThat(engines.scratchFiles()).noneMatch(Files::isRegularFile);
  }
}
