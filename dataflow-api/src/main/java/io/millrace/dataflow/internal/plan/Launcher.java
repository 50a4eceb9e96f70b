package io.millrace.dataflow.internal.plan;

import io.millrace.core.graph.Storage;
import io.millrace.dataflow.internal.narrow.Store;
import io.millrace.dataflow.internal.run.BadRows;
import io.millrace.dataflow.internal.run.KeySample;
import io.millrace.dataflow.internal.run.Routing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ends the chains of a pending dataset, groups their parts into tasks, and launches them. */
public final class Launcher {
  private final Action action;

  Launcher(Action action) {
    this.action = action;
  }

  /** With the step that writes its elements as they are. */
  public static Pending storing(Pending pending, boolean keyed) {
    return pending.then(new Store(keyed), "");
  }

  /** Stores each partition as it is, unless that has been done. */
  public Stored keep(Pending pending, boolean keyed, Storage storage) throws IOException {
    Stored stored = pending.asStored();
    if (stored != null && (stored.storage() == storage || storage == Storage.PIPELINED)) {
      return stored;
    }
    return forward(storing(pending, keyed), keyed, storage, 0);
  }

  /**
   * Launches chains that end in a step which stores, with a partition for each of their parts.
   *
   * @param sampledKeys how many keys each task reports at most; 0 for none
   */
  public Stored forward(Pending storing, boolean keyed, Storage storage, int sampledKeys)
      throws IOException {
    List<Launched> stages = new ArrayList<>();
    for (Chain chain : storing.chains()) {
      KeySample sample = sampledKeys == 0 ? null : new KeySample(sampledKeys);
      add(stages, chain, Routing.forward(chain.parts().size(), sample), storage, true);
    }
    return new Stored(
        stages, new Stored.Layout(keyed, true, storing.hashPartitions(), false, storage));
  }

  /** How many hash partitions suit a dataset. Keeping a number lets later joins skip a shuffle. */
  public int partitionsFor(Pending pending) throws IOException {
    int inherited = pending.inheritedPartitions();
    int best = action.sizing().partitionsFor(pending.estimate());
    return Integer.bitCount(inherited) == 1
            && inherited <= 4 * best
            && action.sizing().suffice(inherited, pending.estimate())
        ? inherited
        : best;
  }

  /** Launches chains that end in a step which stores keys, and divides those by their hash. */
  public Stored byHash(Pending storing, int partitions, boolean exact) throws IOException {
    return new Stored(
        launch(storing, Routing.byHash(partitions)),
        new Stored.Layout(true, false, partitions, exact, action.storage()));
  }

  /** The same with any other routing. */
  public Stored route(Pending storing, Routing routing, boolean keyed, boolean exact)
      throws IOException {
    return new Stored(
        launch(storing, routing), new Stored.Layout(keyed, false, 0, exact, action.storage()));
  }

  /** Launches chains whose last step stores nothing. */
  public List<Launched> finish(Pending complete) throws IOException {
    return launch(complete, null);
  }

  /** Launches a chain over a little of a source, only for a sample of the keys that it stores. */
  Launched rehearse(Chain storing, int sampledKeys) throws IOException {
    List<Launched> stages = new ArrayList<>();
    Routing routing = Routing.forward(storing.parts().size(), new KeySample(sampledKeys));
    add(stages, storing, routing, Storage.PIPELINED, false);
    return stages.get(0);
  }

  private List<Launched> launch(Pending pending, @Nullable Routing routing) throws IOException {
    List<Launched> stages = new ArrayList<>();
    for (Chain chain : pending.chains()) {
      add(stages, chain, routing, action.storage(), true);
    }
    return stages;
  }

  private void add(
      List<Launched> stages,
      Chain chain,
      @Nullable Routing routing,
      Storage storage,
      boolean counts)
      throws IOException {
    int firstTask = 0;
    for (Launched earlier : stages) {
      firstTask += earlier.tasks().size();
    }
    List<List<Part>> tasks = tasks(chain);
    RejectLog rejects = chain.head().rejects();
    BadRows badRows = rejects == null ? null : counts ? action.prepare(rejects) : new BadRows(null);
    StageNote note = new StageNote(action.stageNumbers(), tasks.size(), chain);
    stages.add(
        action.launch(new Draft(chain, tasks, firstTask, routing, storage, badRows, counts, note)));
    if (chain.head().stored() != null) {
      chain.head().stored().release();
    }
    for (Link link : chain.links()) {
      if (link.side() != null) {
        link.side().stored().release();
      }
    }
  }

  /** Neighbouring parts share a task, as far as their real sizes allow. */
  private List<List<Part>> tasks(Chain chain) throws IOException {
    List<List<Part>> tasks = new ArrayList<>();
    List<Part> run = new ArrayList<>();
    for (Part part : chain.parts()) {
      if (part.alone() || chain.head().source() != null) {
        pack(run, chain, tasks);
        tasks.add(List.of(part));
      } else {
        run.add(part);
      }
    }
    pack(run, chain, tasks);
    return tasks;
  }

  private void pack(List<Part> run, Chain chain, List<List<Part>> tasks) throws IOException {
    long[] weights = new long[run.size()];
    long total = 0;
    for (int i = 0; i < weights.length; i++) {
      weights[i] = chain.bytesOf(run.get(i));
      total += weights[i];
    }
    tasks.addAll(Sizing.runs(run, weights, action.sizing().tasksFor(total)));
    run.clear();
  }
}
