package io.millrace.cluster.standalone;

import static io.millrace.cluster.standalone.DaemonsInProcess.stage;
import static io.millrace.core.tracker.JobStatus.State.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.graph.Stage;
import io.millrace.core.graph.StageGraph;
import io.millrace.core.graph.Storage;
import io.millrace.core.page.Page;
import io.millrace.core.task.PageLease;
import io.millrace.core.task.TaskContext;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntUnaryOperator;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;

/** The jobtracker goes away when one of two consumers has finished, and its worker rejoins. */
public class RestartTest {
  @Rule public final DaemonsInProcess daemons = new DaemonsInProcess();
  @Rule public final Timeout timeout = Timeout.seconds(90);

  private final List<String> runs = new CopyOnWriteArrayList<>();

  @Test
  public void materializedWorkDoesNotRunAgain() throws Exception {
    runThroughARestart(Storage.MATERIALIZED, attempt -> 7);
    assertThat(runs).containsExactly("wrote 7", "0 read 7", "1 read 7");
  }

  @Test
  public void pagesThatComeOutTheSameSpareTheirConsumer() throws Exception {
    runThroughARestart(Storage.PIPELINED, attempt -> 7);
    assertThat(runs).containsExactly("wrote 7", "0 read 7", "wrote 7", "1 read 7");
  }

  @Test
  public void pagesThatComeOutDifferentlyRunTheirConsumerAgain() throws Exception {
    runThroughARestart(Storage.PIPELINED, attempt -> attempt == 0 ? 7 : 8);
    assertThat(runs).containsExactly("wrote 7", "0 read 7", "wrote 8", "0 read 8", "1 read 8");
  }

  private void runThroughARestart(Storage storage, IntUnaryOperator valueOfAttempt)
      throws Exception {
    daemons.startJobTracker();
    daemons.startWorker("a1");
    CountDownLatch halfway = new CountDownLatch(1);
    Stage producer =
        stage(1, task -> write(task, valueOfAttempt.applyAsInt(task.attempt().number())));
    Stage consumers =
        stage(
            2,
            task -> {
              if (task.attempt().task() == 1 && task.attempt().number() == 0) {
                halfway.countDown();
                new CountDownLatch(1).await();
              }
              PageLease page = task.input(0, task.attempt().task()).next();
              runs.add(task.attempt().task() + " read " + page.pin()[0]);
              page.release();
            });
    String job = daemons.submit(StageGraph.shuffle(producer, consumers, storage), false);
    halfway.await();
    daemons.stopJobTracker();
    daemons.startJobTracker();
    daemons.awaitEnd(job, SUCCEEDED);
  }

  private void write(TaskContext task, int value) throws IOException {
    runs.add("wrote " + value);
    for (int partition = 0; partition < 2; partition++) {
      byte[] page = task.memory().allocate(100);
      Arrays.fill(page, (byte) value);
      task.output(0).add(partition, new Page(page, 100, 1, true));
    }
  }
}
