package io.millrace.jobtracker;

import io.millrace.core.graph.Extension;
import io.millrace.core.graph.Payload;
import io.millrace.core.graph.Program;
import io.millrace.core.graph.WiredStage;
import io.millrace.core.tracker.Command;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What the client of a growing job asks of it: to add, await and release stages. */
final class Growth {
  private record Wait(
      List<StageRun> stages, CompletableFuture<@Nullable List<List<Payload>>> answer) {}

  boolean sealed;

  private final StageTable stages;
  private final Demand demand;
  private final JobFootprint footprint;
  private final List<Wait> waits = new ArrayList<>();

  Growth(GraphRun graph, JobFootprint footprint) {
    this.stages = graph.stages;
    this.demand = graph.demand;
    this.footprint = footprint;
  }

  boolean mayGrow() {
    return stages.growing && !sealed;
  }

  void extend(Extension more) throws IOException {
    int count = stages.count();
    if (more.firstStage() < count && more.firstStage() + more.stages().size() <= count) {
      return;
    }
    String refusal = "Job " + stages.job + " cannot be extended: ";
    if (sealed) {
      throw new IOException(refusal + "it is sealed");
    } else if (more.firstStage() != count) {
      throw new IOException(refusal + "its next stage is " + count + ", not " + more.firstStage());
    }
    List<WiredStage> added;
    try {
      added = stages.add(more);
    } catch (IllegalArgumentException e) {
      throw new IOException(refusal + e.getMessage(), e);
    }
    for (WiredStage stage : added) {
      footprint.broadcast(new Command.AddStage(stages.job, stage));
    }
  }

  /** The stages stay awaited until their results are handed over, even if this wait is given up. */
  void await(List<Integer> indexes, CompletableFuture<@Nullable List<List<Payload>>> answer)
      throws IOException {
    List<StageRun> awaited = held(indexes);
    if (awaited.size() < indexes.size()) {
      throw released(indexes);
    }
    enlist(awaited, answer);
    for (StageRun stage : awaited) {
      if (!stage.hold.awaited) {
        stage.hold.awaited = true;
        stage.touchAll();
        for (Attempt lost : new ArrayList<>(stage.sites.lost())) {
          stage.outputs.forEach(output -> demand.recomputeIfMissing(output, stage.taskOf(lost)));
        }
      }
    }
  }

  /** For a job that is ending, and so has no results to give. */
  void awaitEnd(CompletableFuture<@Nullable List<List<Payload>>> answer) {
    enlist(List.of(), answer);
  }

  private void enlist(
      List<StageRun> awaited, CompletableFuture<@Nullable List<List<Payload>>> answer) {
    waits.removeIf(wait -> wait.answer.isDone());
    waits.add(new Wait(awaited, answer));
  }

  void release(List<Integer> indexes) throws IOException {
    held(indexes).forEach(stages::release);
  }

  void seal() {
    sealed = true;
    for (StageRun stage : stages.known()) {
      if (stage.hold.held) {
        stages.release(stage);
      }
    }
  }

  List<Program> heldPrograms() {
    List<Program> programs = new ArrayList<>();
    for (StageRun stage : stages.known()) {
      if (stage.hold.held) {
        programs.add(stage.wiring.program());
      }
    }
    return programs;
  }

  /** Answers the waits that the last event has decided. */
  void answerWaits() {
    if (waits.isEmpty()) {
      return;
    }
    waits.forEach(this::answerIfDecided);
    waits.removeIf(wait -> wait.answer.isDone());
    for (Wait wait : waits) {
      // It may share a stage with one that was just answered.
      wait.stages.forEach(stage -> stage.hold.awaited = true);
    }
  }

  void dismissWaits() {
    for (Wait wait : waits) {
      wait.answer.complete(null);
    }
    waits.clear();
  }

  private void answerIfDecided(Wait wait) {
    boolean finished = true;
    for (StageRun stage : wait.stages) {
      if (!stage.hold.held) {
        wait.answer.completeExceptionally(released(List.of(stage.index)));
        return;
      }
      // The client may clean up after these stages, so no attempt of theirs may still write.
      finished &= stage.isFinished() && stage.spares == 0;
    }
    if (finished && wait.answer.complete(resultsOf(wait.stages))) {
      stages.ledger.demandSync();
      wait.stages.forEach(stage -> stage.hold.awaited = false);
    }
  }

  private static List<List<Payload>> resultsOf(List<StageRun> finished) {
    List<List<Payload>> results = new ArrayList<>();
    for (StageRun stage : finished) {
      List<Payload> ofStage = new ArrayList<>();
      stage.tasks.forEach(task -> ofStage.add(task.result));
      results.add(ofStage);
    }
    return results;
  }

  /** Leaves out the stages that are released. */
  private List<StageRun> held(List<Integer> indexes) throws IOException {
    List<StageRun> held = new ArrayList<>();
    for (int index : indexes) {
      if (index < 0 || index >= stages.count()) {
        throw new IOException("Job " + stages.job + " has no stage " + index);
      }
      StageRun stage = stages.find(index);
      if (stage != null && stage.hold.held) {
        held.add(stage);
      }
    }
    return held;
  }

  private IOException released(List<Integer> indexes) {
    return new IOException(
        "Job " + stages.job + " has no results of a released stage, which is among " + indexes);
  }
}
