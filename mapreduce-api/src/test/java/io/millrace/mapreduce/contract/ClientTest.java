package io.millrace.mapreduce.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.google.common.base.Stopwatch;
import io.millrace.mapreduce.testing.Engines;
import io.millrace.mapreduce.testing.JobResult;
import io.millrace.mapreduce.testing.JobSetup;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.RunningJob;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.counters.Limits;
import org.apache.hadoop.mapreduce.lib.jobcontrol.ControlledJob;
import org.apache.hadoop.mapreduce.lib.jobcontrol.JobControl;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;

/** What a driver can ask and do, beyond waiting for one job. */
public class ClientTest {
  @Rule public final Engines engines = new Engines();
  @Rule public final Timeout timeout = Timeout.seconds(60);

  @Test
  public void anotherClientFindsAnEndedJobByItsId() throws Exception {
    Job job =
        job(
            2,
            task -> {
              task.setStatus("at " + Probe.task(task));
              return "";
            },
            "mapreduce.job.name=wanted",
            "mapreduce.job.queuename=night",
            "own.key=own value");
    job.waitForCompletion(false);
    var id = org.apache.hadoop.mapred.JobID.downgrade(job.getJobID());

    try (JobClient client = new JobClient(engines.millrace())) {
      RunningJob found = client.getJob(id);

      assertThat(found.isSuccessful()).isTrue();
      assertThat(found.getJobName()).isEqualTo("wanted");
      assertThat(found.getJobStatus().getQueue()).isEqualTo("night");
      assertThat(found.getConfiguration().get("own.key")).isEqualTo("own value");
      assertThat(found.getCounters().getCounter(TaskCounter.MAP_INPUT_RECORDS)).isEqualTo(2);
      assertThat(client.getMapTaskReports(id))
          .extracting(report -> report.getState())
          .containsExactly("at 0", "at 1");
      assertThat(client.getReduceTaskReports(id)).isEmpty();
      assertThat(client.getAllJobs()).anyMatch(status -> status.getJobID().equals(id));
      assertThat(client.getClusterHandle().getJob(JobID.forName("job_1_0001"))).isNull();
    }
  }

  @Test
  public void manyJobsRunAtOnceFromOneDriver() throws Exception {
    List<Job> jobs = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      jobs.add(job(2, task -> task.getJobName(), "mapreduce.job.name=" + i));
    }

    jobs.parallelStream().forEach(job -> assertThatCode(job::submit).doesNotThrowAnyException());

    for (Job job : jobs) {
      assertThat(job.waitForCompletion(false)).isTrue();
      assertThat(JobResult.of(job).lines()).containsExactly(job.getJobName(), job.getJobName());
    }
    assertThat(engines.scratchFiles()).isEmpty();
  }

  @Test
  public void jobControlDoesNotSleepBetweenJobs() throws Exception {
    JobControl control = new JobControl("chain");
    BlockingQueue<Integer> ran = new LinkedBlockingQueue<>();
    List<ControlledJob> chain = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      int step = i;
      chain.add(
          new ControlledJob(
              job(1, task -> ran.add(step)), i == 0 ? null : List.of(chain.get(i - 1))));
    }
    control.addJobCollection(chain);
    Thread thread = new Thread(control);
    thread.setDaemon(true);
    Stopwatch clock = Stopwatch.createStarted();

    thread.start();
    for (int step = 0; step < chain.size(); step++) {
      assertThat(ran.take()).isEqualTo(step);
    }
    control.stop();
    thread.join();

    // Its own sleeps would take 25 s.
    assertThat(clock.elapsed()).isLessThan(Duration.ofSeconds(15));
    assertThat(control.getFailedJobList()).isEmpty();
  }

  @Test
  public void aLimitOnRunningMapsHolds() throws Exception {
    AtomicInteger running = new AtomicInteger();
    CountDownLatch company = new CountDownLatch(2);
    Probe.Action action =
        task -> {
          int others = running.getAndIncrement();
          company.countDown();
          // Without the limit, the second task arrives within this time.
          var unused = company.await(300, TimeUnit.MILLISECONDS);
          running.decrementAndGet();
          return others;
        };
    Configuration conf = engines.millrace("millrace.slots=4", "mapreduce.job.running.map.limit=1");

    assertThat(engines.run(conf, Probe.of(engines, 2, action)).lines()).containsExactly("0", "0");
  }

  @Test
  public void countersKeepTheirDisplayNames() throws Exception {
    JobSetup setup =
        Probe.of(
            engines,
            2,
            task -> {
              task.getCounter("group", "name").setDisplayName("A label");
              task.getCounter("group", "name").increment(2);
              task.getCounter("group", "n".repeat(100)).increment(1);
              task.getCounter(TimeUnit.DAYS).increment(0);
              return "";
            });
    Counters expected = engines.run(engines.stock(), setup).counters();

    Counters actual = engines.run(engines.millrace(), setup).counters();

    for (String group : List.of("group", TimeUnit.class.getName())) {
      assertThat(labels(actual.getGroup(group)))
          .isNotEmpty()
          .isEqualTo(labels(expected.getGroup(group)));
    }
    assertThat(actual.findCounter(TaskCounter.MAP_INPUT_RECORDS).getDisplayName())
        .isEqualTo("Map input records");
  }

  @Test
  public void aJobMayRaiseTheCounterLimitThatAnEarlierOneMet() throws Exception {
    int wanted = Limits.getCountersMax() + 10;
    Probe.Action counting =
        task -> {
          for (int i = 0; i < wanted; i++) {
            task.getCounter("many", "c" + i).increment(1);
          }
          return "";
        };
    Job limited = job(1, counting, "mapreduce.map.maxattempts=1");
    Job raised = job(1, counting, "mapreduce.job.counters.max=" + (wanted + 10));

    assertThat(limited.waitForCompletion(false)).isFalse();
    assertThat(limited.getStatus().getFailureInfo()).contains("Too many counters");
    assertThat(raised.waitForCompletion(false)).isTrue();
    assertThat(raised.getCounters().getGroup("many").size()).isEqualTo(wanted);
  }

  private Job job(int tasks, Probe.Action action, String... settings) throws Exception {
    return engines.job(engines.millrace(settings), Probe.of(engines, tasks, action));
  }

  private static List<String> labels(CounterGroup group) {
    List<String> labels = new ArrayList<>();
    group.forEach(
        counter ->
            labels.add(
                group.getDisplayName()
                    + "/"
                    + counter.getName()
                    + "/"
                    + counter.getDisplayName()
                    + "="
                    + counter.getValue()));
    return labels;
  }
}
