package io.millrace.tasktracker.exchange;

import static java.util.Objects.requireNonNull;

import io.millrace.core.graph.WiredStage;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Producer;
import io.millrace.hdfsio.pages.ExchangeDirectory;
import io.millrace.tasktracker.memory.AttemptMemory;
import io.millrace.tasktracker.memory.MemoryBudget;
import io.millrace.tasktracker.memory.PageStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.LoggerFactory;

/** The outputs of one job, as far as one tasktracker has to do with them. Safe for many threads. */
public final class JobExchange {
  /** Opens the directory of materialized pages on first use. */
  public interface Directory {
    ExchangeDirectory get() throws IOException;
  }

  final Directory directory;
  final RemotePages remote;
  private final MemoryBudget budget;
  private final Path scratch;
  private final Map<Integer, ProducerTable> producersOfStage = new HashMap<>();
  private final Map<Integer, Map<AttemptId, PipelinedOutput>> pagesOfOutput = new HashMap<>();
  private final Map<Integer, List<AttemptId>> filesOfOutput = new HashMap<>();
  private final Queue<Runnable> litter = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean sweepIsDue = new AtomicBoolean();
  private final Object sweeping = new Object();

  public JobExchange(MemoryBudget budget, Path scratch, Directory directory, RemotePages remote) {
    this.remote = remote;
    this.budget = budget;
    this.scratch = scratch;
    this.directory = directory;
  }

  public synchronized void add(WiredStage stage) {
    if (!stage.outlets().isEmpty()) {
      producersOfStage.put(stage.index(), new ProducerTable(stage.outlets().get(0).producers()));
    }
  }

  public void update(int stage, List<Producer> news) {
    producers(stage).update(news);
  }

  /** Makes an attempt's pipelined outputs known before any consumer can ask for them. */
  public synchronized void expect(WiredStage stage, AttemptId producer) {
    for (WiredStage.Outlet outlet : stage.outlets()) {
      if (outlet.isPipelined()) {
        Path spill = scratch.resolve(producer + ".output" + outlet.output());
        pagesOfOutput
            .computeIfAbsent(outlet.output(), none -> new HashMap<>())
            .put(
                producer,
                new PipelinedOutput(producer, outlet.partitions(), new PageStore(budget, spill)));
      }
    }
  }

  public EdgeOutput output(WiredStage.Outlet outlet, AttemptId producer, AttemptMemory memory)
      throws IOException {
    if (outlet.isPipelined()) {
      return pipelined(outlet.output(), producer).writer(memory);
    }
    synchronized (this) {
      filesOfOutput.computeIfAbsent(outlet.output(), none -> new ArrayList<>()).add(producer);
    }
    int partitions = outlet.partitions();
    return new MaterializedOutput(
        directory.get().create(outlet.output(), producer, partitions), partitions, memory);
  }

  /** The pages that a consumer in another process asks for. */
  public ServedPages serve(PageRequest request) throws IOException {
    PipelinedOutput output = pipelined(request.output(), request.producer());
    return new ServedPages() {
      @Override
      public int sendTo(PageOutlet outlet) throws IOException, InterruptedException {
        return output.send(request.partition(), request.firstPage(), outlet);
      }

      @Override
      public void sendAhead(PageOutlet outlet) throws IOException {
        output.sendAhead(request, outlet);
      }
    };
  }

  /** Forgets an output's pipelined pages at once, and leaves them for {@link #sweepOn}. */
  public synchronized void release(int output) {
    Map<AttemptId, PipelinedOutput> released = pagesOfOutput.remove(output);
    if (released != null) {
      litter.add(() -> released.values().forEach(PipelinedOutput::drop));
    }
  }

  /** The same for all of a stage's outputs, and for the files that it wrote here. */
  public synchronized void forget(WiredStage stage) {
    producersOfStage.remove(stage.index());
    for (WiredStage.Outlet outlet : stage.outlets()) {
      release(outlet.output());
      List<AttemptId> writers = filesOfOutput.remove(outlet.output());
      if (writers != null) {
        litter.add(() -> deleteFiles(outlet.output(), writers));
      }
    }
  }

  /** Has the slow part of releasing done, by one thread however much is released at once. */
  public void sweepOn(Executor helpers) {
    if (!litter.isEmpty() && sweepIsDue.compareAndSet(false, true)) {
      helpers.execute(this::sweep);
    }
  }

  private void sweep() {
    synchronized (sweeping) {
      sweepIsDue.set(false);
      for (Runnable next = litter.poll(); next != null; next = litter.poll()) {
        next.run();
      }
    }
  }

  /** Drops all pipelined pages. */
  public void close() {
    synchronized (this) {
      new ArrayList<>(pagesOfOutput.keySet()).forEach(this::release);
    }
    sweep();
  }

  private void deleteFiles(int output, List<AttemptId> writers) {
    try {
      for (AttemptId writer : writers) {
        directory.get().delete(output, writer);
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(JobExchange.class)
          .warn("The files of output {} stay until their job ends: {}", output, e.toString());
    }
  }

  synchronized ProducerTable producers(int stage) {
    return requireNonNull(producersOfStage.get(stage));
  }

  synchronized boolean holds(int output, AttemptId producer) {
    return pagesOfOutput.getOrDefault(output, Map.of()).containsKey(producer);
  }

  synchronized PipelinedOutput pipelined(int output, AttemptId producer) throws IOException {
    PipelinedOutput pages = pagesOfOutput.getOrDefault(output, Map.of()).get(producer);
    if (pages == null) {
      throw new IOException("this tasktracker holds no pages of it");
    }
    return pages;
  }
}
