package io.millrace.tasktracker.exchange;

import io.millrace.core.graph.Edge;
import io.millrace.core.graph.StageGraph;
import io.millrace.core.graph.Storage;
import io.millrace.core.page.Page;
import io.millrace.core.task.PageLease;
import io.millrace.core.task.Pulse;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Producer;
import io.millrace.hdfsio.pages.ExchangeDirectory;
import io.millrace.hdfsio.pages.PageFileReader;
import io.millrace.tasktracker.memory.AttemptMemory;
import io.millrace.tasktracker.memory.MemoryBudget;
import io.millrace.tasktracker.memory.PageStore;
import io.millrace.tasktracker.memory.StoredPage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The edges of one job, as far as one tasktracker has to do with them. Safe for many threads. */
public final class JobExchange {
  /** Opens the directory of materialized pages on first use. */
  public interface Directory {
    ExchangeDirectory get() throws IOException;
  }

  private final StageGraph graph;
  private final MemoryBudget budget;
  private final Path scratch;
  private final Directory directory;
  private final RemotePages remote;
  private final Map<Integer, ProducerTable> producersOfStage = new HashMap<>();
  private final Map<Integer, Map<AttemptId, PipelinedOutput>> outputsOfEdge = new HashMap<>();

  public JobExchange(
      StageGraph graph,
      MemoryBudget budget,
      Path scratch,
      Directory directory,
      RemotePages remote) {
    this.remote = remote;
    this.graph = graph;
    this.budget = budget;
    this.scratch = scratch;
    this.directory = directory;
  }

  public void update(int stage, List<Producer> news) {
    producers(stage).update(news);
  }

  /** Makes an attempt's pipelined outputs known before any consumer can ask for them. */
  public synchronized void expect(AttemptId producer) {
    for (int edge : graph.edgesOutOf(producer.stage())) {
      if (isPipelined(edge)) {
        PageStore store = new PageStore(budget, scratch.resolve(producer + ".edge" + edge));
        outputsOfEdge
            .computeIfAbsent(edge, none -> new HashMap<>())
            .put(producer, new PipelinedOutput(producer, graph.partitions(edge), store));
      }
    }
  }

  public EdgeOutput output(int edge, AttemptId producer, AttemptMemory memory) throws IOException {
    if (isPipelined(edge)) {
      return pipelined(edge, producer).writer(memory);
    }
    int partitions = graph.partitions(edge);
    return new MaterializedOutput(
        directory.get().create(edge, producer, partitions), partitions, memory);
  }

  public EdgeInput input(
      int edge, AttemptId consumer, AttemptMemory memory, Waiter waiter, Pulse pulse) {
    Edge route = graph.edges().get(edge);
    int partition = route.routing() == Edge.Routing.BROADCAST ? 0 : consumer.task();
    EdgeInput.Opener opener =
        producer -> {
          AttemptId attempt = producer.attempt();
          String address = producer.worker().pageAddress();
          if (!isPipelined(edge)) {
            return loaded(directory.get().open(edge, attempt, partition), memory);
          }
          return address.isEmpty() || holds(edge, attempt)
              ? borrowed(edge, attempt, partition, memory, waiter)
              : fetched(address, new PageRequest(edge, attempt, partition), memory, waiter);
        };
    return new EdgeInput(producers(route.producer()), opener, waiter, pulse);
  }

  /** The pages that a consumer in another process asks for. */
  public ServedPages serve(PageRequest request) throws IOException {
    PipelinedOutput output = pipelined(request.edge(), request.producer());
    return outlet -> output.send(request.partition(), outlet);
  }

  /** Forgets an edge's pages at once, and returns the slower work of dropping them. */
  public synchronized Runnable release(int edge) {
    Map<AttemptId, PipelinedOutput> outputs = outputsOfEdge.remove(edge);
    List<PipelinedOutput> released = new ArrayList<>();
    if (outputs != null) {
      released.addAll(outputs.values());
    }
    return () -> released.forEach(PipelinedOutput::drop);
  }

  private boolean isPipelined(int edge) {
    return graph.edges().get(edge).storage() == Storage.PIPELINED;
  }

  private synchronized ProducerTable producers(int stage) {
    return producersOfStage.computeIfAbsent(
        stage, none -> new ProducerTable(graph.stages().get(stage).tasks().size()));
  }

  private synchronized boolean holds(int edge, AttemptId producer) {
    return outputsOfEdge.getOrDefault(edge, Map.of()).containsKey(producer);
  }

  private synchronized PipelinedOutput pipelined(int edge, AttemptId producer) throws IOException {
    PipelinedOutput output = outputsOfEdge.getOrDefault(edge, Map.of()).get(producer);
    if (output == null) {
      throw new IOException("this tasktracker holds no pages of it");
    }
    return output;
  }

  /** Pages in this process are handed over, not copied. */
  private ProducerPages borrowed(
      int edge, AttemptId producer, int partition, AttemptMemory memory, Waiter waiter)
      throws IOException {
    PipelinedOutput output = pipelined(edge, producer);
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

  private ProducerPages fetched(
      String address, PageRequest request, AttemptMemory memory, Waiter waiter) throws IOException {
    RemotePages.Stream stream = waiter.during(() -> remote.open(address, request));
    return new ProducerPages() {
      @Override
      public @Nullable PageLease next() throws IOException {
        return waiter
            .during(() -> Optional.ofNullable(stream.next(memory)))
            .map(memory::store)
            .orElse(null);
      }

      @Override
      public void close() throws IOException {
        stream.close();
      }
    };
  }

  private static ProducerPages loaded(PageFileReader file, AttemptMemory memory) {
    return new ProducerPages() {
      @Override
      public @Nullable PageLease next() throws IOException {
        Page page = file.next(memory);
        return page == null ? null : memory.store(page);
      }

      @Override
      public void close() throws IOException {
        file.close();
      }
    };
  }
}
