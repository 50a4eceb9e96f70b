package io.millrace.jobtracker;

import io.millrace.core.graph.Slice;
import io.millrace.core.graph.WiredStage;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Producer;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.Worker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A tasktracker behind two slow queues, which keeps its side of the protocol and checks ours. */
final class SimulatedWorker {
  final Worker description;
  final Deque<Command> commands = new ArrayDeque<>();
  final Deque<Report> reports = new ArrayDeque<>();
  boolean dead;

  private final Simulation world;
  private final Map<AttemptId, Run> running = new LinkedHashMap<>();
  private final Map<TaskKey, Producer> producers = new HashMap<>();
  private final Set<AttemptId> started = new HashSet<>();
  private final Set<AttemptId> brokenOff = new HashSet<>();
  private final Set<Pages> released = new HashSet<>();

  private final Map<StageKey, WiredStage> stages = new HashMap<>();

  private record StageKey(String job, int stage) {}

  private record TaskKey(String job, int stage, int task) {}

  private record Pages(AttemptId producer, int output) {}

  private record Input(TaskKey task, int output, boolean pipelined, Producer producer) {}

  private static final class Run {
    final List<Input> inputs = new ArrayList<>();
    boolean killed;
    boolean requested;
    boolean granted;
  }

  SimulatedWorker(Worker description, Simulation world) {
    this.description = description;
    this.world = world;
  }

  void obey(Command command) {
    if (command instanceof Command.Launch launch) {
      launch(launch.attempt());
    } else if (command instanceof Command.Kill kill && running.containsKey(kill.attempt())) {
      running.get(kill.attempt()).killed = true;
    } else if (command instanceof Command.GrantCommit grant
        && running.containsKey(grant.attempt())) {
      running.get(grant.attempt()).granted = true;
    } else if (command instanceof Command.UpdateProducers news) {
      news.producers().forEach(this::learn);
    } else if (command instanceof Command.OpenJob open) {
      for (WiredStage stage : open.job().graph().asExtension().wire(0, 0, Map.of())) {
        stages.put(new StageKey(open.job().id(), stage.index()), stage);
      }
    } else if (command instanceof Command.AddStage add) {
      WiredStage old = stages.put(new StageKey(add.job(), add.stage().index()), add.stage());
      Referee.check(old == null, "a stage is added once", add);
    } else if (command instanceof Command.ForgetStage forget) {
      known(forget.job(), forget.stage())
          .outlets()
          .forEach(out -> release(forget.job(), out.output()));
      stages.remove(new StageKey(forget.job(), forget.stage()));
    } else if (command instanceof Command.ReleaseOutput release) {
      release(release.job(), release.output());
    } else if (command instanceof Command.CloseJob close) {
      reports.add(new Report.JobClosed(close.job()));
    }
  }

  private WiredStage known(String job, int index) {
    WiredStage stage = stages.get(new StageKey(job, index));
    Referee.check(stage != null, "workers know the stages that they hear of", index);
    return stage;
  }

  private void release(String job, int output) {
    started.stream()
        .filter(id -> id.job().equals(job))
        .forEach(id -> released.add(new Pages(id, output)));
  }

  private void launch(AttemptId id) {
    if (id.stage() == AttemptId.COMMIT_STAGE && world.referee.jobs.get(id.job()).growing()) {
      Referee.check(
          stages.keySet().stream().noneMatch(key -> key.job.equals(id.job())),
          "a sealed job forgets all",
          id);
    }
    Run run = new Run();
    Set<AttemptId> reads = new HashSet<>();
    List<WiredStage.Inlet> inlets =
        id.isLifecycle() ? List.of() : known(id.job(), id.stage()).inlets();
    for (WiredStage.Inlet inlet : inlets) {
      boolean pipelined = inlet.source().isPipelined();
      Slice slice = inlet.slices().get(id.task());
      for (int task = slice.firstProducer(); task < slice.endProducer(); task++) {
        TaskKey key = new TaskKey(id.job(), inlet.source().stage(), task);
        Producer producer = producers.get(key);
        Referee.check(
            producer != null && producer.state() != Producer.State.WITHDRAWN,
            "consumers start after their producers",
            id);
        Referee.check(pipelined || producer.state() != Producer.State.RUNNING, "the barrier", id);
        if (producer.state() != Producer.State.SKIPPED) {
          run.inputs.add(new Input(key, inlet.source().output(), pipelined, producer));
          reads.add(producer.attempt());
        }
      }
    }
    world.referee.reads.put(id, reads);
    started.add(id);
    running.put(id, run);
  }

  private void learn(Producer entry) {
    AttemptId id = entry.attempt();
    TaskKey key = new TaskKey(id.job(), id.stage(), id.task());
    known(id.job(), id.stage());
    Producer old = producers.put(key, entry);
    if (old != null && !(old.attempt().equals(id) && entry.state() == Producer.State.FINISHED)) {
      for (Run run : running.values()) {
        Referee.check(
            run.killed || run.inputs.stream().noneMatch(input -> input.task.equals(key)),
            "readers are killed before their producer is replaced",
            entry);
      }
    }
  }

  /** Adds what each attempt could do next. */
  void offerSteps(List<Runnable> steps) {
    running.forEach(
        (id, run) -> {
          if (run.killed) {
            steps.add(() -> stop(id, run));
            return;
          }
          run.inputs.stream()
              .filter(this::isUnreadable)
              .findFirst()
              .ifPresent(input -> steps.add(() -> loseInput(id, input)));
          boolean commits = !id.isLifecycle() && world.commits(id);
          if (commits && !run.requested) {
            steps.add(() -> requestCommit(id, run));
          } else if ((run.granted || !commits) && run.inputs.stream().allMatch(this::isFinished)) {
            steps.add(() -> succeed(id, run));
          }
        });
  }

  private boolean isUnreadable(Input input) {
    SimulatedWorker holder = world.worker(input.producer.worker().id());
    return holder.brokenOff.contains(input.producer.attempt()) || (holder.dead && input.pipelined);
  }

  private boolean isFinished(Input input) {
    return producers.get(input.task).state() == Producer.State.FINISHED;
  }

  private void requestCommit(AttemptId id, Run run) {
    run.requested = true;
    reports.add(new Report.Progress(id, 0.9f, "", List.of(Referee.counterOf(id))));
    reports.add(new Report.CommitRequested(id));
  }

  private void stop(AttemptId id, Run run) {
    if (run.granted && world.random.nextBoolean()) {
      succeed(id, run);
    } else {
      breakOff(new Report.Killed(id));
    }
  }

  private void succeed(AttemptId id, Run run) {
    running.remove(id);
    if (run.granted) {
      world.referee.published.add(id);
    }
    for (Input input : run.inputs) {
      SimulatedWorker holder = world.worker(input.producer.worker().id());
      Referee.check(
          !holder.released.contains(new Pages(input.producer.attempt(), input.output)),
          "released pages are not read",
          id);
    }
    reports.add(
        new Report.Succeeded(id, "", List.of(Referee.counterOf(id)), SimulatedClient.resultOf(id)));
  }

  private void loseInput(AttemptId id, Input input) {
    breakOff(new Report.InputLost(id, input.producer.attempt(), "unreadable"));
  }

  private void breakOff(Report.Ended report) {
    running.remove(report.attempt());
    brokenOff.add(report.attempt());
    reports.add(report);
  }

  /** Makes an attempt fail, or find its input damaged. */
  void injectFault() {
    if (!running.isEmpty()) {
      AttemptId id = world.pick(running.keySet());
      List<Input> inputs = running.get(id).inputs;
      if (!inputs.isEmpty() && world.random.nextInt(3) == 0) {
        loseInput(id, world.pick(inputs));
      } else {
        breakOff(new Report.Failed(id, "injected", world.random.nextInt(30) == 0));
      }
    }
  }
}
