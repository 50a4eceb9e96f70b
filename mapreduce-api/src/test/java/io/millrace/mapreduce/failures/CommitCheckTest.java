package io.millrace.mapreduce.failures;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mapreduce.failures.Words.Place;
import java.io.File;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.mapreduce.Job;
import org.junit.Test;

public class CommitCheckTest extends FailingJobs {
  @Test
  public void jobFailsIfTheFilesOfACommittedTaskHaveGone() throws Exception {
    input(Words.numbered(10));
    Job job = job("millrace.slots=1");
    File committedTasks = output(job).resolve("_temporary/1").toFile();
    words.at(
        Place.TASK_COMMIT,
        (word, attempt) -> {
          for (File task : committedTasks.listFiles((parent, name) -> name.startsWith("task_"))) {
            FileUtil.fullyDelete(task);
          }
        });
    assertThat(failureOf(job)).contains("A task committed 1 files", "_r_000000", "but 0 files");
  }
}
