package io.millrace.dataflow.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.legacy.Legacy.Reading;
import io.millrace.dataflow.Dataflow;
import io.millrace.dataflow.Dataset;
import io.millrace.dataflow.Flows;
import io.millrace.dataflow.Pair;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.junit.Rule;
import org.junit.Test;

public class HadoopFormatsTest {
  private static final List<String> STEPS = new CopyOnWriteArrayList<>();

  @Rule public final Flows flows = new Flows();

  private static Dataset<Pair<Reading, Text>> readings(Dataflow flow) {
    return flow.range(0, 3)
        .repartition(2)
        .map(n -> new Pair<>(new Reading("s" + n, n.intValue()), new Text("v" + n)));
  }

  @Test
  public void linesAreReadOnceAcrossSplitsWithTheSourcesOwnSettings() throws Exception {
    String file = flows.file("in/a,b", List.of("one;two;three;four"));
    var source =
        HadoopFormats.read(TextInputFormat.class, file)
            .with("textinputformat.record.delimiter", ";")
            .with("mapreduce.input.fileinputformat.split.maxsize", "5");

    assertThat(flows.open().read(source).map(pair -> pair.key() + " " + pair.value()).collect())
        .containsExactly("0 one", "4 two", "8 three", "14 four\n");
  }

  @Test
  public void eachApiReadsWhatTheOtherHasWritten() {
    Dataflow flow = flows.open();
    for (List<Class<?>> formats :
        List.<List<Class<?>>>of(
            List.of(
                SequenceFileOutputFormat.class,
                org.apache.hadoop.mapred.SequenceFileInputFormat.class),
            List.of(
                org.apache.hadoop.mapred.SequenceFileOutputFormat.class,
                SequenceFileInputFormat.class))) {
      String out = flows.path(formats.get(0).getName());
      readings(flow).write(HadoopFormats.write(formats.get(0), Reading.class, Text.class, out));

      assertThat(new File(out).list((dir, name) -> !name.startsWith(".")))
          .hasSize(3)
          .contains("_SUCCESS");
      assertThat(
              flow.read(HadoopFormats.read(formats.get(1), Reading.class, Text.class, out))
                  .map(pair -> pair.key().station + pair.value())
                  .collect())
          .containsExactlyInAnyOrder("s0v0", "s1v1", "s2v2");
    }
  }

  @Test
  public void aFunctionMayKeepWhatAReaderReuses() {
    Dataflow flow = flows.open();
    String out = flows.path("out");
    flow.of("a", "b")
        .coalesce(1)
        .map(name -> new Pair<>(new Reading(name, 0), new Text(name)))
        .write(HadoopFormats.write(SequenceFileOutputFormat.class, Reading.class, Text.class, out));
    List<Pair<Reading, Text>> kept = new ArrayList<>();

    var firsts =
        flow.read(HadoopFormats.read(SequenceFileInputFormat.class, Reading.class, Text.class, out))
            .map(
                pair -> {
                  kept.add(pair);
                  return kept.get(0).key().station + kept.get(0).value();
                });

    assertThat(firsts.collect()).containsExactly("aa", "aa");
  }

  @Test
  public void aLimitStopsAReaderAndOtherClassesFailTheJob() throws Exception {
    Dataflow flow = flows.open();
    String file = flows.file("in", List.of("a", "b", "c"));

    assertThat(flow.read(HadoopFormats.read(TextInputFormat.class, file)).limit(1).collect())
        .containsExactly(new Pair<>(new LongWritable(0), new Text("a")));
    var mistaken = HadoopFormats.read(TextInputFormat.class, Text.class, Text.class, file);
    assertThatThrownBy(() -> flow.read(mistaken).count())
        .hasMessageContainingAll("TextInputFormat gave a key", "LongWritable", file);
  }

  @Test
  public void anExistingDirectoryIsRefusedAndAFailedWriteLeavesNone() throws Exception {
    String precious = flows.file("old/precious", List.of("x"));
    var intoOld =
        HadoopFormats.write(TextOutputFormat.class, Reading.class, Text.class, flows.path("old"));
    var intoNew =
        HadoopFormats.write(TextOutputFormat.class, Reading.class, Text.class, flows.path("new"));

    assertThatThrownBy(() -> readings(flows.open()).write(intoOld))
        .hasMessageContaining("already exists");
    assertThatThrownBy(
            () ->
                readings(flows.open("millrace.slots=1"))
                    .filter(pair -> 1 / (pair.key().degrees - 1) != 0)
                    .write(intoNew))
        .hasMessageContaining("by zero");
    assertThat(new File(precious)).hasContent("x");
    assertThat(new File(flows.path("new"))).doesNotExist();
  }

  @Test
  public void aCommitterSeesItsProtocolWithOneJobId() {
    STEPS.clear();
    Configuration conf = new Configuration(false);
    conf.set("table", "t");

    readings(flows.open())
        .coalesce(1)
        .write(HadoopFormats.write(Recorded.class, Reading.class, Text.class, conf));

    assertThat(STEPS.stream().map(step -> step.substring(0, step.indexOf(' '))))
        .containsExactly(
            "check",
            "setupJob",
            "setupTask",
            "commitTask",
            // By the attempt itself, and again by its successor, which cannot know that.
            "abortTask",
            "abortTask",
            "setupTask",
            "commitTask",
            "commitJob");
    assertThat(STEPS.stream().map(step -> step.substring(step.indexOf(' '))).distinct())
        .singleElement()
        .asString()
        .endsWith(" t");
  }

  /** Notes each step, and fails the first attempt's commit. */
  public static final class Recorded extends NullOutputFormat<Object, Object> {
    private static void note(String step, JobContext job) {
      STEPS.add(step + " " + job.getJobID() + " " + job.getConfiguration().get("table"));
    }

    @Override
    public void checkOutputSpecs(JobContext job) {
      note("check", job);
    }

    @Override
    public OutputCommitter getOutputCommitter(TaskAttemptContext unused) {
      return new OutputCommitter() {
        @Override
        public void setupJob(JobContext job) {
          note("setupJob", job);
        }

        @Override
        public void setupTask(TaskAttemptContext task) {
          note("setupTask", task);
        }

        @Override
        public boolean needsTaskCommit(TaskAttemptContext task) {
          return true;
        }

        @Override
        public void commitTask(TaskAttemptContext task) throws IOException {
          note("commitTask", task);
          if (task.getTaskAttemptID().getId() == 0) {
            throw new IOException("not yet");
          }
        }

        @Override
        public void abortTask(TaskAttemptContext task) {
          note("abortTask", task);
        }

        @Override
        public void commitJob(JobContext job) {
          note("commitJob", job);
        }

        @Override
        public void abortJob(JobContext job, JobStatus.State state) {
          note("abortJob", job);
        }
      };
    }
  }
}
