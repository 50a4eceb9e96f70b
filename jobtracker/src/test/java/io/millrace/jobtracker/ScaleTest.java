package io.millrace.jobtracker;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.graph.TaskInput;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.Worker;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.junit.Test;

public class ScaleTest implements Effects {
  private static final int WORKERS = 1000;

  private final Scheduler scheduler = new Scheduler(() -> 0, this);
  private final Deque<Runnable> reports = new ArrayDeque<>();
  private long launches;
  private long newsEntries;

  @Test(timeout = 60_000)
  public void hundredThousandTasksRunOnTheirHosts() throws IOException {
    List<TaskInput> tasks = new ArrayList<>();
    for (int i = 0; i < 100_000; i++) {
      tasks.add(JobBuilder.on("h" + i % WORKERS, "r" + i % 40));
    }
    JobStatus status = run(new JobBuilder("job").stage(tasks));
    assertThat(status.stages().get(0).hostLocal()).isEqualTo(100_000);
  }

  @Test(timeout = 60_000)
  public void newsOfAWideShuffleGoesToWorkersAndNotToEachConsumer() throws IOException {
    run(new JobBuilder("job").stages(10_000, 10_000).pipelined(0, 1));
    assertThat(launches).isEqualTo(20_002);
    assertThat(newsEntries).isBetween(10_000L * WORKERS, 11_000L * WORKERS);
  }

  private JobStatus run(JobBuilder job) throws IOException {
    for (int i = 0; i < WORKERS; i++) {
      scheduler.register(new Worker("w" + i, "h" + i, "r" + i % 40, 1, "", null));
    }
    scheduler.submit(job.build());
    while (!reports.isEmpty()) {
      reports.remove().run();
    }
    JobStatus status = scheduler.job("job").status();
    assertThat(status.state()).isEqualTo(JobStatus.State.SUCCEEDED);
    return status;
  }

  @Override
  public void send(String worker, Command command) {
    if (command instanceof Command.Launch launch) {
      launches++;
      reports.add(
          () -> scheduler.report(worker, new Report.Succeeded(launch.attempt(), "", List.of())));
    } else if (command instanceof Command.CloseJob close) {
      reports.add(() -> scheduler.report(worker, new Report.JobClosed(close.job())));
    } else if (command instanceof Command.UpdateProducers news) {
      newsEntries += news.producers().size();
    }
  }

  @Override
  public void wakeAt(long millis) {}

  @Override
  public void jobEnded(JobStatus status) {}

  @Override
  public void drained(String worker) {}
}
