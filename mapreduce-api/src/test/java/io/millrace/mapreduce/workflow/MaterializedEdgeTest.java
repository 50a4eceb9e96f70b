package io.millrace.mapreduce.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mapreduce.testing.Engines;
import io.millrace.mapreduce.workflow.Comparison.Outcome;
import io.millrace.mapreduce.workflow.Comparison.Scenario;
import io.millrace.mapreduce.workflow.Site.Initials;
import io.millrace.mapreduce.workflow.Site.Words;
import java.io.IOException;
import java.net.URI;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileAsTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.MultipleOutputs;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.junit.Rule;
import org.junit.Test;

/** Where fusing could change a result, the directory is written and the explanation says why. */
@SuppressWarnings("SameNameButDifferent") // A mapper and a reducer each inherit a Context.
public class MaterializedEdgeTest {
  @Rule public final Engines engines = new Engines();
  private final Comparison comparison = new Comparison(engines);

  private void checkCut(String reason, Scenario scenario) throws Exception {
    Outcome outcome = comparison.check(scenario);
    assertThat(outcome.written()).contains("a");
    assertThat(outcome.explanation()).contains(reason);
  }

  private void checkCut(String reason, Class<? extends Mapper<?, ?, ?, ?>> mapper)
      throws Exception {
    checkCut(reason, site -> List.of(site.count("a"), site.sum("b", mapper, "a")));
  }

  private String explain(BiConsumer<Job, Job> change) throws IOException {
    Site site = comparison.site(engines.millrace());
    Job a = site.count("a");
    Job b = site.sum("b", Initials.class, "a");
    change.accept(a, b);
    String explanation = Workflow.of(a, b).explain();
    assertThat(explanation).contains("materialized from \"a\"");
    return explanation;
  }

  static class Offsets extends Words {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      context.write(line, offset);
    }
  }

  @Test
  public void byteOffsetsThatTheMapperUses() throws Exception {
    checkCut(
        "Offsets may use its keys, which are byte offsets",
        site -> {
          Job a = site.count("a");
          a.setOutputFormatClass(TextOutputFormat.class);
          Job b = site.sum("b", Offsets.class, "a");
          b.setInputFormatClass(TextInputFormat.class);
          return List.of(a, b);
        });
  }

  static class FileNames extends Initials {
    @Override
    protected void map(Text word, LongWritable count, Context context)
        throws IOException, InterruptedException {
      context.write(new Text(((FileSplit) context.getInputSplit()).getPath().getName()), count);
    }
  }

  @Test
  public void aMapperThatLooksAtItsSplit() throws Exception {
    checkCut("getInputSplit, and so looks at its split", FileNames.class);
  }

  static class Trailer extends Initials {
    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      context.write(new Text("tasks"), new LongWritable(1));
    }
  }

  static class FirstRecord extends Initials {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      if (context.nextKeyValue()) {
        context.write(context.getCurrentKey(), context.getCurrentValue());
      }
    }
  }

  static class Numberer extends Initials {
    private long seen;

    @Override
    protected void map(Text word, LongWritable count, Context context)
        throws IOException, InterruptedException {
      context.write(word, new LongWritable(seen++));
    }
  }

  static class Deduplicator extends Initials {
    private final Set<Long> seen = new HashSet<>();

    @Override
    protected void map(Text word, LongWritable count, Context context)
        throws IOException, InterruptedException {
      if (seen.add(count.get())) {
        context.write(word, count);
      }
    }
  }

  static class TaskNumbers extends Initials {
    @Override
    protected void map(Text word, LongWritable count, Context context)
        throws IOException, InterruptedException {
      context.write(word, new LongWritable(context.getTaskAttemptID().getTaskID().getId()));
    }
  }

  @Test
  public void mappersWhoseResultDependsOnTheirTask() throws Exception {
    checkCut("Trailer.cleanup uses", Trailer.class);
    checkCut("FirstRecord reads its records itself", FirstRecord.class);
    checkCut("getTaskAttemptID", TaskNumbers.class);
    assertThat(explain((a, b) -> b.setMapperClass(Numberer.class))).contains("carries seen");
    assertThat(explain((a, b) -> b.setMapperClass(Deduplicator.class))).contains("carries seen");
  }

  @Test
  public void thePartFilesOfAMapOnlyJob() throws Exception {
    checkCut("\"b\" has no reducers", site -> List.of(site.count("a"), site.mapOnly("b", "a")));
  }

  static class Named extends Reducer<Text, LongWritable, Text, LongWritable> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      MultipleOutputs<Text, LongWritable> outputs = new MultipleOutputs<>(context);
      while (context.nextKey()) {
        outputs.write(context.getCurrentKey(), new LongWritable(3), "side");
      }
      outputs.close();
    }
  }

  @Test
  public void sideFiles() throws Exception {
    checkCut(
        "MultipleOutputs, and so may write side files",
        site -> {
          Job a = site.count("a");
          a.setReducerClass(Named.class);
          return List.of(a, site.sum("b", "a"));
        });
  }

  static final class Scratch {
    static final Text WORD = new Text();

    private Scratch() {}
  }

  static class StaticReducer extends Reducer<Text, LongWritable, Text, LongWritable> {
    @Override
    protected void reduce(Text word, Iterable<LongWritable> counts, Context context)
        throws IOException, InterruptedException {
      Scratch.WORD.set(word);
      for (LongWritable count : counts) {
        context.write(Scratch.WORD, count);
      }
    }
  }

  static class StaticMapper extends Initials {
    @Override
    protected void map(Text word, LongWritable count, Context context)
        throws IOException, InterruptedException {
      Scratch.WORD.set("x" + word);
      context.write(Scratch.WORD, count);
    }
  }

  @Test
  public void aStaticFieldOfBothHalvesButNotOfOne() throws Exception {
    checkCut(
        "would share the static field " + Scratch.class.getName() + ".WORD",
        site -> {
          Job a = site.count("a");
          a.setReducerClass(StaticReducer.class);
          return List.of(a, site.sum("b", StaticMapper.class, "a"));
        });
    Site site = comparison.site(engines.millrace());
    Job b = site.sum("b", StaticMapper.class, "a");
    assertThat(Workflow.of(site.count("a"), b).explain()).doesNotContain("materialized");
    assertThat(Workflow.of(site.count("a"), b, site.sum("c", StaticMapper.class, "a")).explain())
        .containsOnlyOnce("materialized");
  }

  @Test
  public void aGraphIsCutWhereAJobHasToRunInBetween() throws Exception {
    checkCut(
        "\"b\" has to run in between",
        site ->
            List.of(
                site.count("a"),
                site.sum("b", FileNames.class, "a"),
                site.sum("c", "a", "b/part-r-00001")));
  }

  @Test
  public void aDirectoryThatALaterJobHasInItsCacheOrSettings() throws Exception {
    Outcome outcome =
        comparison.check(
            site -> {
              Job c = site.sum("c", "b");
              c.getConfiguration().set("table", site.path("a/part-r-00000").toString());
              Job d = site.count("d");
              d.addCacheFile(URI.create(site.path("c/part-r-00001") + "#table"));
              return List.of(site.count("a"), site.sum("b", "a"), c, d);
            });
    assertThat(outcome.written()).containsExactly("a", "b", "c", "d");
    assertThat(outcome.explanation())
        .contains("names that directory in its setting table", "in its cache", "fused with \"a\"");
  }

  @Test
  public void aSettingThatAllJobsShareMakesNoCycle() throws Exception {
    Site site = comparison.site(engines.millrace());
    site.conf().set("result", site.path("b").toString());
    assertThat(Workflow.of(site.sum("b", "a"), site.count("a")).explain())
        .startsWith("2 jobs in 1 stage graph");
  }

  static class Committing extends SequenceFileOutputFormat<Text, LongWritable> {
    @Override
    public synchronized OutputCommitter getOutputCommitter(TaskAttemptContext task)
        throws IOException {
      return new FileOutputCommitter(getOutputPath(task), task) {};
    }
  }

  @Test
  public void formatsCommittersAndSettingsThatAreNotKnownToBeSafe() throws Exception {
    assertThat(explain((a, b) -> b.setInputFormatClass(SequenceFileAsTextInputFormat.class)))
        .contains("SequenceFileAsTextInputFormat may alter the records");
    assertThat(explain((a, b) -> a.setOutputFormatClass(Committing.class)))
        .contains("\"a\" commits its output with");
    assertThat(explain((a, b) -> FileInputFormat.setMaxInputSplitSize(b, 100)))
        .contains("changes how files are read");
    assertThat(explain((a, b) -> b.getConfiguration().set("millrace.isolation", "process")))
        .contains("\"b\" needs processes of its own");
    assertThat(explain((a, b) -> b.getConfiguration().set("millrace.isolation", "loader")))
        .contains("differ in millrace.isolation");
    assertThat(
            explain(
                (a, b) -> b.getConfiguration().setInt(MRJobConfig.MAP_FAILURES_MAX_PERCENT, 50)))
        .contains("tolerates failed tasks");
  }
}
