package io.millrace.jobtracker;

import io.millrace.core.graph.Payload;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Worker;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A registered tasktracker: what fills its slots, and which jobs it has open. */
final class LiveWorker {
  final Worker description;
  final WorkerPool pool;

  private final Map<AttemptId, Attempt> running = new LinkedHashMap<>();
  private final Map<String, Job> openJobs = new LinkedHashMap<>();
  private boolean lost;
  private boolean draining;

  LiveWorker(Worker description, WorkerPool pool) {
    this.description = description;
    this.pool = pool;
  }

  /** Stands in for all workers of an earlier jobtracker. */
  static LiveWorker beforeRestart(WorkerPool pool) {
    LiveWorker former =
        new LiveWorker(
            new Worker("(of the jobtracker before the restart)", "", "", 0, "", null), pool);
    former.lost = true;
    return former;
  }

  String id() {
    return description.id();
  }

  String host() {
    return description.host();
  }

  String rack() {
    return description.rack();
  }

  boolean hasFreeSlot() {
    return !lost && !draining && running.size() < description.slots();
  }

  void send(Command command) {
    if (!lost) {
      pool.world.effects().send(description.id(), command);
    }
  }

  void open(Job job) {
    openJobs.put(job.spec.id(), job);
    send(new Command.OpenJob(job.spec));
    if (job.spec.growing()) {
      for (StageRun stage : job.graph.stages.known()) {
        send(new Command.AddStage(job.spec.id(), stage.wiring));
      }
    }
  }

  /** Forgets a job, and returns it if it was open. */
  @Nullable Job closed(String job) {
    return openJobs.remove(job);
  }

  Collection<Job> openJobs() {
    return openJobs.values();
  }

  void launch(Attempt attempt, Payload input, List<Integer> formerCommitters) {
    running.put(attempt.id, attempt);
    pool.slotsChanged(this);
    send(new Command.Launch(attempt.id, input, pool.mayLosePages(), formerCommitters));
  }

  void release(Attempt attempt) {
    running.remove(attempt.id);
    pool.slotsChanged(this);
    pool.stopping.remove(attempt);
  }

  @Nullable Attempt attempt(AttemptId id) {
    return running.get(id);
  }

  List<Attempt> attempts() {
    return new ArrayList<>(running.values());
  }

  boolean isLost() {
    return lost;
  }

  void markLost() {
    lost = true;
    pool.remove(this);
  }

  /** From now on it gets no attempt. */
  void drain() {
    draining = true;
    pool.withdraw(this);
  }

  /** Whether it runs an attempt, or holds pages that a stage has yet to read. */
  boolean isNeeded() {
    for (Job job : openJobs.values()) {
      if (job.runsStages() && job.graph.needsPagesOn(this)) {
        return true;
      }
    }
    return !running.isEmpty();
  }
}
