package io.millrace.jobtracker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.junit.After;
import org.junit.Test;

public class JobTrackerServiceTest {
  private static final Duration LONG = Duration.ofSeconds(30);

  private final JobTrackerService service = new JobTrackerService();
  private final JobBuilder job = new JobBuilder("job");
  private final CountDownLatch ended = new CountDownLatch(1);

  @After
  public void close() {
    service.close();
  }

  @Test
  public void jobRunsAndCanBeExaminedAfterwards() throws Exception {
    addWorker("a", JobTrackerServiceTest::success);
    service.onEnd("job", ended::countDown);
    service.submit(job.stages(2, 1).pipelined(0, 1).build());
    assertThat(service.awaitEnd("job", LONG).state()).isEqualTo(JobStatus.State.SUCCEEDED);
    assertThat(ended.await(30, TimeUnit.SECONDS)).isTrue();
    assertThat(service.counters("job")).isEqualTo(HandFedCluster.records(3));
    assertThat(service.tasks("job", 0)).hasSize(2);
    assertThat(service.outcomes("job", 1, Integer.MAX_VALUE)).hasSize(2);
    assertThat(service.jobs()).hasSize(1);
    assertThatThrownBy(() -> service.submit(job.build())).hasMessage("The job id job is taken");
  }

  @Test
  public void unknownJobHasNoStatusAndEmptyLists() throws Exception {
    assertThat(service.awaitEnd("job", LONG)).isNull();
    assertThat(service.counters("job")).isEmpty();
    assertThat(service.tasks("job", 0)).isEmpty();
    assertThat(service.outcomes("job", 0, 10)).isEmpty();
  }

  @Test
  public void waitingJobShowsAsRunningUntilFailed() throws Exception {
    service.submit(job.inProcesses().build());
    assertThat(service.awaitEnd("job", Duration.ZERO).hasEnded()).isFalse();
    service.fail("job", "No process starts");
    assertThat(service.awaitEnd("job", LONG).failure()).isEqualTo("No process starts");
    service.onEnd("job", ended::countDown);
    assertThat(ended.await(30, TimeUnit.SECONDS)).isTrue();
  }

  @Test
  public void alarmEndsTheWaitForABusyHost() throws Exception {
    service.register(new Worker("full", "h1", "rack", 0, "", null), command -> {});
    addWorker("a", JobTrackerServiceTest::success);
    service.submit(job.stage(List.of(JobBuilder.on("h1", "rack"))).build());
    JobStatus status = service.awaitEnd("job", LONG);
    assertThat(status.state()).isEqualTo(JobStatus.State.SUCCEEDED);
    assertThat(status.finishMillis() - status.startMillis())
        .isGreaterThanOrEqualTo(Placement.DELAY_MILLIS);
  }

  @Test
  public void crashInTheSchedulerFailsLiveJobsAndSparesLaterOnes() throws Exception {
    addWorker("a", id -> id.stage() == 0 ? new Report.Succeeded(id, "", null) : success(id));
    service.submit(job.stages(1).build());
    JobStatus status = service.awaitEnd("job", LONG);
    assertThat(status.state()).isEqualTo(JobStatus.State.FAILED);
    assertThat(status.failure())
        .startsWith("A bug in the jobtracker: java.lang.NullPointerException");
    service.submit(new JobBuilder("later").build());
    assertThat(service.awaitEnd("later", LONG).state()).isEqualTo(JobStatus.State.SUCCEEDED);
  }

  @Test
  public void workerWhoseConnectionThrowsIsLost() throws Exception {
    service.register(
        new Worker("broken", "host", "rack", 1, "", null),
        command -> {
          throw new IllegalStateException("closed");
        });
    addWorker("a", JobTrackerServiceTest::success);
    service.submit(job.build());
    assertThat(service.awaitEnd("job", LONG).state()).isEqualTo(JobStatus.State.SUCCEEDED);
    assertThat(service.workers()).extracting(Worker::id).containsExactly("a");
  }

  @Test
  public void closingEndsLiveJobsAndRefusesLaterCalls() throws Exception {
    service.submit(job.build());
    service.onEnd("job", ended::countDown);
    service.close();
    assertThat(ended.getCount()).isZero();
    assertThatThrownBy(service::jobs).hasMessage("The jobtracker was shut down");
  }

  private static Report success(AttemptId attempt) {
    return new Report.Succeeded(attempt, "", HandFedCluster.records(1));
  }

  private void addWorker(String id, Function<AttemptId, Report> ending) {
    service.register(
        new Worker(id, "host", "rack", 1, "", null),
        command -> {
          if (command instanceof Command.Launch launch) {
            service.report(id, ending.apply(launch.attempt()));
          } else if (command instanceof Command.CloseJob close) {
            service.report(id, new Report.JobClosed(close.job()));
          }
        });
  }
}
