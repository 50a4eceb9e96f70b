package io.millrace.mapreduce.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mapreduce.testing.Engines;
import io.millrace.mapreduce.testing.JobResult;
import io.millrace.mapreduce.testing.JobSetup;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.lib.IdentityMapper;
import org.apache.hadoop.mapred.lib.IdentityReducer;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.committer.manifest.ManifestCommitterFactory;
import org.junit.Rule;
import org.junit.Test;

public class CommitterTest {
  @Rule public final Engines engines = new Engines();

  @Test
  public void callsComeInHadoopsOrderWithHadoopsContexts() throws Exception {
    for (boolean oldApi : new boolean[] {false, true}) {
      List<String> expected = calls(engines.stock(), oldApi);

      assertThat(calls(engines.millrace(), oldApi))
          .isEqualTo(expected)
          .containsSubsequence(
              "setupJob",
              "setupTask MAP",
              "commitTask MAP",
              "commitTask REDUCE",
              "commitJob after setupJob");
    }
  }

  @Test
  public void theCommitterKeepsItsStateWhenTasksHaveTheirOwnClasses() throws Exception {
    Path jar = engines.write("job.jar", Jars.of(Recording.class, RecordingFormat.class));
    for (String isolation : List.of("loader", "process")) {
      Configuration conf =
          engines.millrace(
              "millrace.isolation=" + isolation, "mapreduce.job.jar=" + jar.toUri().getPath());

      assertThat(calls(conf, false)).as(isolation).endsWith("commitJob after setupJob");
    }
  }

  @Test
  public void aFailureAbortsTheTaskAndThenTheJob() throws Exception {
    assertThat(calls(engines.millrace("fail=commitTask MAP", "mapreduce.map.maxattempts=1"), false))
        .containsSubsequence("commitTask MAP", "abortTask MAP")
        .endsWith("abortJob FAILED after setupJob");
    assertThat(calls(engines.millrace("fail=commitJob"), false))
        .endsWith("commitJob after setupJob", "abortJob FAILED after setupJob");
    assertThat(calls(engines.millrace("fail=setupJob"), false))
        .containsExactly("setupJob", "abortJob FAILED after setupJob");
  }

  @Test
  public void theManifestCommitterPublishesTheSameFiles() throws Exception {
    Path input = engines.write("input", "b\na\nc\n");
    JobSetup setup =
        job -> {
          job.getConfiguration()
              .set(
                  "mapreduce.outputcommitter.factory.class",
                  ManifestCommitterFactory.class.getName());
          FileInputFormat.addInputPath(job, input);
          job.setNumReduceTasks(3);
        };
    JobResult expected = engines.run(engines.stock(), setup);

    JobResult actual = engines.run(engines.millrace(), setup);

    // This committer's marker is a report, with times and ids.
    expected.files().remove("_SUCCESS");
    assertThat(String.join("", actual.files().remove("_SUCCESS"))).contains("ManifestCommitter");
    actual.assertSameAs(expected);
  }

  private List<String> calls(Configuration conf, boolean oldApi) throws Exception {
    File log = engines.newFile();
    conf.set("log", log.toString());
    // Reducers would otherwise be set up while the map runs.
    conf.setInt("millrace.slots", 1);
    Path input = engines.write("input", "line\n");
    Job job = engines.job(conf, made -> FileInputFormat.addInputPath(made, input));
    if (oldApi) {
      JobConf old = (JobConf) job.getConfiguration();
      old.setMapperClass(IdentityMapper.class);
      old.setReducerClass(IdentityReducer.class);
      old.setOutputFormat(org.apache.hadoop.mapred.lib.NullOutputFormat.class);
      old.setOutputCommitter(Recording.class);
    } else {
      job.setOutputFormatClass(RecordingFormat.class);
    }
    assertThat(job.waitForCompletion(false)).isEqualTo(conf.get("fail") == null);
    return Files.readAllLines(log.toPath());
  }

  public static class RecordingFormat extends NullOutputFormat<Object, Object> {
    @Override
    public OutputCommitter getOutputCommitter(TaskAttemptContext context) {
      return new Recording();
    }
  }

  /** Of the old API, whose bridge to the new one casts each context. */
  public static class Recording extends org.apache.hadoop.mapred.OutputCommitter {
    private String history = " on a new committer";

    @Override
    public void setupJob(org.apache.hadoop.mapred.JobContext job) throws IOException {
      history = " after setupJob";
      note(job, "setupJob");
    }

    @Override
    public void commitJob(org.apache.hadoop.mapred.JobContext job) throws IOException {
      note(job, "commitJob" + history);
    }

    @Override
    public void abortJob(org.apache.hadoop.mapred.JobContext job, int state) throws IOException {
      note(job, "abortJob " + org.apache.hadoop.mapred.JobStatus.getJobRunState(state) + history);
    }

    @Override
    public void setupTask(org.apache.hadoop.mapred.TaskAttemptContext task) throws IOException {
      note(task, "setupTask " + task.getTaskAttemptID().getTaskType());
    }

    @Override
    public boolean needsTaskCommit(org.apache.hadoop.mapred.TaskAttemptContext task) {
      return true;
    }

    @Override
    public void commitTask(org.apache.hadoop.mapred.TaskAttemptContext task) throws IOException {
      note(task, "commitTask " + task.getTaskAttemptID().getTaskType());
    }

    @Override
    public void abortTask(org.apache.hadoop.mapred.TaskAttemptContext task) throws IOException {
      note(task, "abortTask " + task.getTaskAttemptID().getTaskType());
    }

    private static void note(JobContext context, String call) throws IOException {
      Configuration conf = context.getConfiguration();
      Files.writeString(
          java.nio.file.Path.of(conf.get("log")), call + "\n", StandardOpenOption.APPEND);
      if (call.startsWith(conf.get("fail", "nothing"))) {
        throw new IOException("Told to fail " + call);
      }
    }
  }
}
