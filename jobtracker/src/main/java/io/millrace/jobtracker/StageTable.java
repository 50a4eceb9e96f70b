package io.millrace.jobtracker;

import static java.util.Objects.requireNonNull;

import io.millrace.core.graph.Extension;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Payload;
import io.millrace.core.graph.Stage;
import io.millrace.core.graph.TaskInput;
import io.millrace.core.graph.WiredStage;
import io.millrace.core.tracker.Counter;
import io.millrace.core.tracker.JobStatus;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The stages of a live job. An event looks only at the sets of those that it may concern, so stages
 * that are finished cost it nothing. Of a forgotten stage only the status and counters remain.
 */
final class StageTable {
  final String job;
  final boolean growing;

  /** Those with a task that runs or has yet to. */
  final NavigableSet<StageRun> open = new TreeSet<>();

  /** Those that {@link Demand} has yet to look at. */
  final NavigableSet<StageRun> changed = new TreeSet<>();

  /** Those whose feed may hold something back. */
  final NavigableSet<StageRun> withNews = new TreeSet<>();

  final Ledger ledger;
  List<Counter> forgottenCounters = List.of();
  int outputCount;
  int edgeCount;

  private final WorkerPool pool;
  private final Map<Integer, StageRun> known = new LinkedHashMap<>();
  private final Map<Integer, WiredStage.Outlet> heldOutputs = new HashMap<>();

  /** By index; out of date for the stages that are known. */
  private final List<JobStatus.StageStatus> lastStatuses = new ArrayList<>();

  StageTable(JobSpec spec, WorkerPool pool) {
    this.job = spec.id();
    this.growing = spec.growing();
    this.pool = pool;
    this.ledger = pool.world.ledger();
  }

  /**
   * Adds stages, and returns them.
   *
   * @throws IllegalArgumentException with nothing changed, if they do not fit the job
   */
  List<WiredStage> add(Extension more) {
    List<WiredStage> added = more.wire(outputCount, edgeCount, heldOutputs);
    outputCount += more.outputs().size();
    edgeCount += more.edges().size();
    for (WiredStage wiring : added) {
      Stage stage = more.stages().get(wiring.index() - more.firstStage());
      ledger.added(add(stage.name(), stage.tasks(), wiring));
    }
    return added;
  }

  /** Adds the next stage. If one of its producers is forgotten, it can never run. */
  StageRun add(String name, List<TaskInput> tasks, WiredStage wiring) {
    StageRun stage = new StageRun(this, name, tasks, wiring, pool);
    for (WiredStage.Inlet inlet : wiring.inlets()) {
      if (!known.containsKey(inlet.source().stage())) {
        stage.detach();
        break;
      }
      stage.attach(runOf(inlet.source()), inlet.slices());
    }
    for (WiredStage.Outlet outlet : wiring.outlets()) {
      heldOutputs.put(outlet.output(), outlet);
    }
    known.put(stage.index, stage);
    lastStatuses.add(stage.status());
    stage.touchAll();
    return stage;
  }

  void addForgotten(JobStatus.StageStatus status) {
    lastStatuses.add(status);
  }

  private OutputRun runOf(WiredStage.Outlet outlet) {
    for (OutputRun output : get(outlet.stage()).outputs) {
      if (output.index == outlet.output()) {
        return output;
      }
    }
    throw new IllegalStateException("No stage writes output " + outlet.output());
  }

  void release(StageRun stage) {
    stage.hold.held = false;
    ledger.changed(stage);
    for (OutputRun output : stage.outputs) {
      heldOutputs.remove(output.index);
    }
    for (Task task : stage.tasks) {
      task.result = Payload.EMPTY;
    }
    stage.touchAll();
  }

  void forget(StageRun stage) {
    known.remove(stage.index);
    withNews.remove(stage);
    lastStatuses.set(stage.index, stage.status());
    List<List<Counter>> counters = new ArrayList<>(List.of(forgottenCounters));
    for (Task task : stage.tasks) {
      counters.add(task.lastCounters);
    }
    forgottenCounters = Counter.sum(counters);
    ledger.forgot(stage);
  }

  /** Forgotten ones included. */
  int count() {
    return lastStatuses.size();
  }

  /** Those that are not forgotten, in order. */
  Collection<StageRun> known() {
    return known.values();
  }

  StageRun get(int index) {
    return requireNonNull(known.get(index));
  }

  @Nullable StageRun find(int index) {
    return known.get(index);
  }

  List<JobStatus.StageStatus> statuses() {
    for (StageRun stage : known.values()) {
      lastStatuses.set(stage.index, stage.status());
    }
    return List.copyOf(lastStatuses);
  }

  /** The results of all tasks, one after the other. */
  Payload joinedResults() {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    for (StageRun stage : known.values()) {
      for (Task task : stage.tasks) {
        joined.writeBytes(task.result.toByteArray());
      }
    }
    return Payload.of(joined.toByteArray());
  }

  void publishNews() {
    while (!withNews.isEmpty()) {
      withNews.pollFirst().feed.publish();
    }
  }
}
