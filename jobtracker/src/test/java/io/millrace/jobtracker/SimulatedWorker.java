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
  boolean draining;

  /** Whether the jobtracker has given it up. Until it dies it is a zombie. */
  boolean cutOff;

  long stalledUntil;

  private final Simulation world;
  private final Referee referee;
  private final Map<AttemptId, Run> running = new LinkedHashMap<>();
  private final Map<TaskKey, Producer> producers = new HashMap<>();
  private final Set<AttemptId> started = new HashSet<>();
  private final Set<AttemptId> brokenOff = new HashSet<>();
  private final Set<Pages> released = new HashSet<>();
  private final Map<StageKey, WiredStage> stages = new HashMap<>();
  private Report lastReport;

  private record StageKey(String job, int stage) {}

  private record Pages(AttemptId producer, int output) {}

  private record Input(TaskKey task, int output, boolean pipelined, AttemptId producer) {}

  private static final class Run {
    final List<Input> inputs = new ArrayList<>();
    final Deque<Input> unread = new ArrayDeque<>();
    boolean digests;
    boolean killed;
    boolean requested;
    boolean granted;
  }

  SimulatedWorker(Worker description, Simulation world) {
    this.description = description;
    this.world = world;
    this.referee = world.referee;
  }

  void stall() {
    stalledUntil = world.now() + 1 + world.random.nextInt(3 * (int) Stragglers.MIN_MILLIS);
  }

  boolean isStalled() {
    return !dead && stalledUntil > world.now();
  }

  void repeatReport() {
    if (lastReport != null) {
      reports.add(lastReport);
    }
  }

  /** Makes an attempt fail, or find its input damaged. */
  void injectFault() {
    if (!running.isEmpty()) {
      AttemptId id = world.pick(running.keySet());
      Deque<Input> unread = running.get(id).unread;
      if (!unread.isEmpty() && world.random.nextBoolean()) {
        loseInput(id, world.pick(unread));
      } else {
        breakOff(new Report.Failed(id, "injected", world.random.nextInt(30) == 0));
      }
    }
  }

  /** Adds what could happen next. */
  void offerSteps(List<Runnable> steps) {
    if (dead || isStalled()) {
      return;
    } else if (cutOff) {
      steps.add(() -> dead = true);
    }
    if (!commands.isEmpty()) {
      steps.add(() -> obey(commands.remove()));
    }
    running.forEach((id, run) -> offerSteps(id, run, steps));
  }

  private void offerSteps(AttemptId id, Run run, List<Runnable> steps) {
    if (run.killed) {
      steps.add(() -> stop(id, run));
      return;
    }
    boolean commits = world.jobs.habitsOf(id).commits();
    if (commits && !run.requested) {
      steps.add(() -> requestCommit(id, run));
    }
    Input next = run.granted ? null : run.unread.peek();
    if (next != null && (isFinished(next) || isUnreadable(next))) {
      steps.add(() -> read(id, run));
    } else if (next == null && (run.granted || !commits)) {
      steps.add(() -> finish(id, run));
    }
  }

  private void obey(Command command) {
    if (command instanceof Command.Launch launch) {
      launch(launch);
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
      for (WiredStage.Outlet outlet : known(forget.job(), forget.stage()).outlets()) {
        release(forget.job(), outlet.output());
      }
      stages.remove(new StageKey(forget.job(), forget.stage()));
    } else if (command instanceof Command.ReleaseOutput release) {
      release(release.job(), release.output());
    } else if (command instanceof Command.CloseJob close) {
      report(new Report.JobClosed(close.job()));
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

  private void launch(Command.Launch launch) {
    AttemptId id = launch.attempt();
    if (id.stage() == AttemptId.COMMIT_STAGE && referee.jobs.get(id.job()).growing()) {
      Referee.check(
          stages.keySet().stream().noneMatch(key -> key.job.equals(id.job())),
          "a sealed job forgets all",
          id);
    }
    Run run = new Run();
    run.digests = launch.digests();
    for (WiredStage.Inlet inlet :
        id.isLifecycle() ? List.<WiredStage.Inlet>of() : known(id.job(), id.stage()).inlets()) {
      addInputs(id, inlet, run);
    }
    run.unread.addAll(run.inputs);
    referee.data.started(
        id, run.inputs.stream().map(Input::producer).toList(), launch.formerCommitters());
    referee.holders.put(id, this);
    started.add(id);
    running.put(id, run);
  }

  private void addInputs(AttemptId id, WiredStage.Inlet inlet, Run run) {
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
        run.inputs.add(new Input(key, inlet.source().output(), pipelined, producer.attempt()));
      }
    }
  }

  private void learn(Producer entry) {
    AttemptId id = entry.attempt();
    TaskKey key = TaskKey.of(id);
    known(id.job(), id.stage());
    Producer old = producers.put(key, entry);
    if (old != null
        && !(entry.state() == Producer.State.FINISHED
            && referee.data.areAlike(old.attempt(), id))) {
      for (Run run : running.values()) {
        Referee.check(
            run.killed || run.inputs.stream().noneMatch(input -> input.task.equals(key)),
            "readers are killed before their producer is replaced",
            entry);
      }
    }
  }

  private boolean isUnreadable(Input input) {
    SimulatedWorker holder = referee.holders.get(input.producer);
    return holder != null
        && (holder.brokenOff.contains(input.producer)
            || (input.pipelined && (holder.dead || holder.cutOff)));
  }

  private boolean isFinished(Input input) {
    return producers.get(input.task).state() == Producer.State.FINISHED;
  }

  /** Reads some producers, each from the attempt known at the launch or from the latest. */
  private void read(AttemptId id, Run run) {
    do {
      Input first = run.unread.remove();
      AttemptId latest = producers.get(first.task).attempt();
      Input input =
          world.random.nextBoolean()
              ? first
              : new Input(first.task, first.output, first.pipelined, latest);
      if (isUnreadable(input)) {
        loseInput(id, input);
        return;
      }
      Referee.check(
          cutOff
              || !referee
                  .holders
                  .get(input.producer)
                  .released
                  .contains(new Pages(input.producer, input.output)),
          "released pages are not read",
          id);
    } while (!run.unread.isEmpty() && isFinished(run.unread.peek()) && world.random.nextInt(4) > 0);
  }

  private void requestCommit(AttemptId id, Run run) {
    run.requested = true;
    report(new Report.Progress(id, 0.9f, "", List.of(Referee.counterOf(id))));
    report(new Report.CommitRequested(id, world.jobs.habitsOf(id).replaceable()));
  }

  private void stop(AttemptId id, Run run) {
    if (run.granted && world.random.nextBoolean()) {
      finish(id, run);
    } else {
      breakOff(new Report.Killed(id));
    }
  }

  private void finish(AttemptId id, Run run) {
    SimulatedJobs.Habits habits = world.jobs.habitsOf(id);
    if (run.granted && !referee.data.publish(id, habits.replaceable())) {
      world.seen.add("A former committer was fenced");
      breakOff(new Report.Failed(id, "Its files are gone", false));
    } else if (id.stage() == AttemptId.CONFIRM_STAGE && !referee.committed.contains(id.job())) {
      breakOff(new Report.Failed(id, "No marker", false));
    } else {
      running.remove(id);
      if (id.stage() == AttemptId.COMMIT_STAGE) {
        referee.committed.add(id.job());
      }
      long value = referee.data.finished(id, habits.deterministic());
      report(
          new Report.Succeeded(
              id,
              "",
              List.of(Referee.counterOf(id)),
              SimulatedClient.resultOf(id),
              run.digests ? value : Report.Succeeded.NO_DIGEST));
    }
  }

  private void loseInput(AttemptId id, Input input) {
    breakOff(new Report.InputLost(id, input.producer, "unreadable"));
  }

  private void breakOff(Report.Ended report) {
    running.remove(report.attempt());
    brokenOff.add(report.attempt());
    report(report);
  }

  private void report(Report report) {
    lastReport = report;
    reports.add(report);
  }
}
