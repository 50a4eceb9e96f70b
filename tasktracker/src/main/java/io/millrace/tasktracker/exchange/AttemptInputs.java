package io.millrace.tasktracker.exchange;

import io.millrace.core.graph.Slice;
import io.millrace.core.graph.WiredStage;
import io.millrace.core.task.PageLease;
import io.millrace.core.task.PageSource;
import io.millrace.core.task.Pulse;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Producer;
import io.millrace.tasktracker.memory.AttemptMemory;
import io.millrace.tasktracker.memory.StoredPage;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * All that one attempt reads. Its sources hold nothing of their own, so any number of them may be
 * open or abandoned. For one thread at a time.
 */
public final class AttemptInputs implements AutoCloseable {
  private final JobExchange exchange;
  private final int task;
  private final AttemptMemory memory;
  private final Waiter waiter;
  private final Pulse pulse;
  private final InputFiles files;
  private final InputConnections connections;

  public AttemptInputs(
      JobExchange exchange, AttemptId consumer, AttemptMemory memory, Waiter waiter, Pulse pulse) {
    this.exchange = exchange;
    this.task = consumer.task();
    this.memory = memory;
    this.waiter = waiter;
    this.pulse = pulse;
    files = new InputFiles(exchange.directory, memory);
    connections = new InputConnections(exchange.remote, memory, waiter);
  }

  /** One partition of the attempt's slice, from its start. */
  public PageSource open(WiredStage.Inlet inlet, int partition) {
    Slice slice = inlet.slices().get(task);
    if (!slice.hasPartition(partition)) {
      throw new IllegalArgumentException(
          "Partition " + partition + " of edge " + inlet.edge() + " is not among " + slice);
    }
    return new EdgeInput(
        exchange.producers(inlet.source().stage()),
        slice,
        producer -> pagesOf(producer, inlet, slice, partition),
        waiter,
        pulse);
  }

  /** Waits for the producers, read or not, since an attempt may not outrun its inputs. */
  public void awaitProducers(WiredStage.Inlet inlet) {
    Slice slice = inlet.slices().get(task);
    ProducerTable producers = exchange.producers(inlet.source().stage());
    for (int producer = slice.firstProducer(); producer < slice.endProducer(); producer++) {
      producers.awaitEnd(producers.awaitStart(producer, waiter), waiter);
    }
  }

  @Override
  public void close() {
    files.close();
    connections.close();
  }

  private ProducerPages pagesOf(
      Producer producer, WiredStage.Inlet inlet, Slice slice, int partition) throws IOException {
    int output = inlet.source().output();
    AttemptId attempt = producer.attempt();
    if (!inlet.source().isPipelined()) {
      return files.open(inlet, slice, attempt, partition);
    }
    String address = producer.worker().pageAddress();
    return address.isEmpty() || exchange.holds(output, attempt)
        ? borrowed(exchange.pipelined(output, attempt), attempt, partition)
        : connections.open(address, new PageRequest(output, attempt, partition), slice);
  }

  /** Pages in this process are handed over, not copied. */
  private ProducerPages borrowed(PipelinedOutput output, AttemptId producer, int partition) {
    return new ProducerPages() {
      private int sequence;

      @Override
      public @Nullable PageLease next() throws IOException {
        StoredPage page = output.await(partition, sequence++, waiter);
        return page == null
            ? null
            : memory.borrow(page, cause -> new InputLostException(producer, cause));
      }
    };
  }
}
