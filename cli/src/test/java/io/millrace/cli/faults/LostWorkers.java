package io.millrace.cli.faults;

import static io.millrace.core.graph.Storage.MATERIALIZED;
import static io.millrace.core.graph.Storage.PIPELINED;
import static io.millrace.core.tracker.AttemptOutcome.Result.FAILED;
import static io.millrace.core.tracker.AttemptOutcome.Result.KILLED;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cli.faults.Gates.Hold;
import io.millrace.core.graph.Storage;
import io.millrace.dataflow.Dataflow;
import java.util.Collections;
import java.util.List;
import org.junit.Test;

/** Tasktrackers that are killed or fall behind. After a kill the job has to end on one slot. */
public class LostWorkers extends OnTheCluster {
  /** A dataflow's consumers are planned from finished producers, and so never read ahead. */
  @Test
  public void aDataflowNeverMixesAKilledProducerWithItsRetry() throws Exception {
    Run run = prepare(Api.DATAFLOW, PIPELINED);
    Hold producer = run.gates.holdAfter(Script.PRODUCERS - 1, "producer . half");
    run.start();
    cluster.kill(producer.await());

    run.succeeds();
    long lost = Collections.frequency(run.gates.processesAt("producer . half"), producer.await());
    assertThat(run.runsOf("producer .")).isEqualTo(Script.PRODUCERS + lost);
  }

  /** The waiting reducer has the only slot that is left, and must yield it for free. */
  @Test
  public void aReducerNeverMixesAKilledMapWithItsRetry() throws Exception {
    Run run = prepare(Api.MAPREDUCE, PIPELINED);
    run.conf.setInt("mapreduce.map.maxattempts", 1);
    run.conf.setInt("mapreduce.reduce.maxattempts", 1);
    Hold producer = run.gates.hold("producer 0 half");
    Hold consumer = run.gates.hold("reading");
    run.start();
    assertThat(consumer.await()).isNotEqualTo(producer.await());
    consumer.release();
    cluster.kill(producer.await());

    run.succeeds();
    assertThat(run.runsOf("producer 0")).isEqualTo(2);
    assertThat(run.ended(Run.CONSUMING, KILLED)).isNotEmpty();
    assertThat(run.ended(Run.CONSUMING, FAILED)).isEmpty();

    for (Storage mode : Storage.values()) {
      Run alone = prepare(Api.MAPREDUCE, mode).start();
      alone.succeeds();
      assertThat(alone.gates.processesAt("(producer|consumer) . start"))
          .hasSize(Script.PRODUCERS + Script.CONSUMERS)
          .containsOnly(consumer.await());
    }
  }

  @Test
  public void aKilledWorkerCostsAMaterializedJobOnlyTheAttemptThatWasWriting() throws Exception {
    Run run = prepare(Api.DATAFLOW, MATERIALIZED);
    Hold writer = run.gates.holdAfter(1, "consumer . half");
    run.start();
    cluster.kill(writer.await());

    run.succeeds();
    assertThat(run.runsOf("producer .")).isEqualTo(Script.PRODUCERS);
    assertThat(run.runsOf("consumer .")).isEqualTo(Script.CONSUMERS + 1);
  }

  @Test
  public void aTwinOvertakesAMapThatAReducerHasBegunToRead() throws Exception {
    overtake(Api.MAPREDUCE, PIPELINED, "producer 0");
  }

  @Test
  public void aTwinOvertakesADataflowTaskThatHasBegunToWrite() throws Exception {
    overtake(Api.DATAFLOW, MATERIALIZED, "consumer 0");
  }

  private void overtake(Api api, Storage mode, String task) throws Exception {
    Run run = prepare(api, mode);
    run.conf.setBoolean("mapreduce.map.speculative", true);
    Hold straggler = run.gates.hold(task + " half");
    run.start();
    straggler.awaitStop();

    run.succeeds();
    assertThat(run.gates.processesAt(task + " half")).hasSize(2).doesNotHaveDuplicates();
  }

  @Test
  public void emptyPartitionsAreNotTakenForLostOnes() throws Exception {
    List<Integer> ten = List.of(0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
    try (Dataflow flow = Dataflow.create(prepare(Api.DATAFLOW, PIPELINED).conf)) {
      assertThat(flow.from(ten).partitionBy(2_001, id -> id * 222).collect()).isEqualTo(ten);
    }
  }
}
