package io.millrace.mapreduce.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Preconditions;
import io.millrace.mapreduce.testing.Engines;
import io.millrace.mapreduce.testing.JobResult;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.TIPStatus;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobCounter;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.apache.hadoop.mapreduce.TaskReport;
import org.apache.hadoop.mapreduce.TaskType;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;

/** Retries, timeouts and kills as on YARN. The local runner has none of them. */
public class FailuresTest {
  @Rule public final Engines engines = new Engines();
  @Rule public final Timeout timeout = Timeout.seconds(60);

  @Test
  public void aTaskGetsAsManyAttemptsAsAllowedAndEachIsReported() throws Exception {
    Job job =
        job(
            1,
            task -> {
              throw new IOException("boom " + Probe.attempt(task));
            },
            "mapreduce.map.maxattempts=3");

    assertThat(job.waitForCompletion(false)).isFalse();

    TaskCompletionEvent[] events = job.getTaskCompletionEvents(0, 10);
    assertThat(statuses(job)).containsExactly("FAILED", "FAILED", "TIPFAILED");
    assertThat(job.getTaskDiagnostics(events[1].getTaskAttemptId())[0]).contains("boom 1");
    assertThat(job.getTaskCompletionEvents(1, 1))
        .extracting(TaskCompletionEvent::getEventId)
        .containsExactly(1);
    assertThat(job.getStatus().getFailureInfo()).contains("boom 2");
    assertThat(job.getCounters().findCounter(JobCounter.NUM_FAILED_MAPS).getValue()).isEqualTo(3);
    TaskReport report = job.getTaskReports(TaskType.MAP)[0];
    assertThat(report.getCurrentStatus()).isEqualTo(TIPStatus.FAILED);
    assertThat(report.getDiagnostics()).hasSize(3);
  }

  @Test
  public void failedTasksAreToleratedUpToTheirPercentage() throws Exception {
    Probe.Action secondFails =
        task -> {
          Preconditions.checkState(Probe.task(task) != 1);
          return Probe.task(task);
        };
    Job tolerant = job(4, secondFails, "mapreduce.map.failures.maxpercent=25");
    Job strict = job(4, secondFails, "mapreduce.map.failures.maxpercent=24");
    tolerant.setNumReduceTasks(1);
    tolerant.setOutputKeyClass(Text.class);
    tolerant.setOutputValueClass(NullWritable.class);

    assertThat(tolerant.waitForCompletion(false)).isTrue();
    assertThat(JobResult.of(tolerant).lines()).containsExactly("0", "2", "3");
    assertThat(strict.waitForCompletion(false)).isFalse();
  }

  @Test
  public void aSilentAttemptTimesOutAndIsTriedAgain() throws Exception {
    Job job =
        job(
            1,
            task -> Probe.attempt(task) == 0 ? Probe.hang() : "done",
            "mapreduce.task.timeout=300");

    assertThat(job.waitForCompletion(false)).isTrue();
    assertThat(job.getTaskReports(TaskType.MAP)[0].getDiagnostics()[0])
        .contains("Timed out", "mapreduce.task.timeout", "Probe.hang");
  }

  @Test
  public void aKilledJobHasEndedWhenTheCallReturnsAndLeavesNothing() throws Exception {
    BlockingQueue<TaskAttemptID> started = new LinkedBlockingQueue<>();
    Job job = job(1, task -> started.add(task.getTaskAttemptID()) ? Probe.hang() : "");
    job.submit();
    started.take();

    job.killJob();

    assertThat(engines.scratchFiles()).isEmpty();
    assertThat(job.getJobState()).isEqualTo(JobStatus.State.KILLED);
    assertThat(JobResult.of(job).files()).isEmpty();
  }

  @Test
  public void aKilledAttemptIsFreeAndAFailedOneIsNot() throws Exception {
    BlockingQueue<TaskAttemptID> started = new LinkedBlockingQueue<>();
    Job job =
        job(
            1,
            task -> started.add(task.getTaskAttemptID()) ? Probe.hang() : "",
            "mapreduce.map.maxattempts=1");
    job.submit();

    job.killTask(started.take());
    TaskAttemptID second = started.take();
    assertThat(job.getTaskReports(TaskType.MAP)[0].getRunningTaskAttemptIds())
        .containsExactly(second);
    job.failTask(second);

    assertThat(job.waitForCompletion(false)).isFalse();
    assertThat(statuses(job)).containsExactly("KILLED", "TIPFAILED");
  }

  private Job job(int tasks, Probe.Action action, String... settings) throws Exception {
    return engines.job(engines.millrace(settings), Probe.of(engines, tasks, action));
  }

  private static List<String> statuses(Job job) throws Exception {
    return Arrays.stream(job.getTaskCompletionEvents(0, 10))
        .map(event -> event.getStatus().name())
        .toList();
  }
}
