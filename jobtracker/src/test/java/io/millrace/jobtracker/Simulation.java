package io.millrace.jobtracker;

import io.millrace.core.graph.FailurePolicy;
import io.millrace.core.graph.Isolation;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Stage;
import io.millrace.core.graph.Storage;
import io.millrace.core.graph.TaskInput;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.Worker;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Random jobs on random workers, with messages delayed and faults injected as a seed dictates. */
final class Simulation implements Effects {
  private static final int MAX_STEPS = 50_000;
  private static final long NO_ALARM = Long.MAX_VALUE;

  final Random random;
  final Referee referee = new Referee();
  private final long seed;
  private final boolean growing;
  private final List<SimulatedClient> clients = new ArrayList<>();
  private final UnaryOperator<Command> wire;
  private final Map<String, SimulatedWorker> workers = new LinkedHashMap<>();
  private final Set<SimulatedWorker> registered = new LinkedHashSet<>();
  private final Deque<Runnable> arrivals = new ArrayDeque<>();
  private final Set<String> committingStages = new HashSet<>();
  private long now;
  private long alarm = NO_ALARM;
  private final Scheduler scheduler = new Scheduler(() -> now, this);

  /**
   * Prepares a run.
   *
   * @param growing whether some of the jobs grow
   * @param wire changes each command on its way out, or drops it by returning null
   */
  Simulation(long seed, boolean growing, UnaryOperator<Command> wire) {
    this.seed = seed;
    this.growing = growing;
    this.random = new Random(new Random(seed).nextLong());
    this.wire = wire;
  }

  /** Runs until nothing is left to happen, and returns the jobs. */
  List<JobView> run(int maxFaults) {
    try {
      populate();
      play(maxFaults);
      List<JobView> jobs = new ArrayList<>();
      for (String job : referee.jobs.keySet()) {
        Referee.check(referee.ended.containsKey(job), "every job ends", job);
        jobs.add(scheduler.job(job));
        if (referee.ended.get(job).state() == JobStatus.State.SUCCEEDED
            && !referee.jobs.get(job).growing()) {
          referee.checkResult(scheduler.job(job));
        }
      }
      return jobs;
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("Seed " + seed + " with " + maxFaults + " faults: " + e, e);
    }
  }

  private void populate() {
    List<Runnable> events = new ArrayList<>();
    for (int i = random.nextInt(4); i >= 0; i--) {
      events.add(() -> addWorker(null));
    }
    for (int i = random.nextInt(3); i >= 0; i--) {
      JobSpec job = randomJob("j" + i, growing && i != 1);
      events.add(() -> submit(job));
      if (job.environment().isolation() == Isolation.PROCESS) {
        events.addAll(Collections.nCopies(1 + random.nextInt(2), () -> addWorker(job.id())));
      }
    }
    Collections.shuffle(events, random);
    arrivals.addAll(events);
  }

  private JobSpec randomJob(String id, boolean grows) {
    JobBuilder job = grows ? new JobBuilder(id).growing() : new JobBuilder(id);
    int stages = grows ? 0 : 1 + random.nextInt(5);
    for (int stage = 0; stage < stages; stage++) {
      job.stage(randomStage(id, stage, stage == stages - 1 ? 2 : 6));
      for (int i = stage == 0 ? 0 : random.nextInt(4); i > 0; i--) {
        Storage storage = random.nextInt(3) == 0 ? Storage.MATERIALIZED : Storage.PIPELINED;
        job.edge(random.nextInt(stage), stage, storage);
      }
    }
    if (random.nextInt(5) == 0) {
      job.inProcesses();
    }
    return job.maxRunning(random.nextInt(3) == 0 ? 1 + random.nextInt(3) : 100).build();
  }

  /** Its tasks commit in one case of {@code oneIn}. */
  Stage randomStage(String job, int index, int oneIn) {
    List<TaskInput> tasks = new ArrayList<>();
    for (int i = random.nextInt(6); i > 0; i--) {
      int host = random.nextInt(12);
      tasks.add(host < 6 ? JobBuilder.on("h" + host, "r" + host / 2) : TaskInput.NONE);
    }
    if (random.nextInt(oneIn) == 0) {
      committingStages.add(job + "/" + index);
    }
    return JobBuilder.stage(
        index, tasks, new FailurePolicy(1 + random.nextInt(4), random.nextInt(3), 0));
  }

  private void submit(JobSpec job) {
    referee.jobs.put(job.id(), job);
    referee.graphs.put(job.id(), job.graph());
    if (job.growing()) {
      clients.add(new SimulatedClient(job.id(), this, scheduler));
    }
    try {
      scheduler.submit(job);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  private void addWorker(String dedicatedJob) {
    int host = random.nextInt(4);
    int slots = dedicatedJob == null ? 1 + random.nextInt(3) : 1;
    Worker worker =
        new Worker("w" + workers.size(), "h" + host, "r" + host / 2, slots, "", dedicatedJob);
    workers.put(worker.id(), new SimulatedWorker(worker, this));
    registered.add(worker(worker.id()));
    scheduler.register(worker);
  }

  private void play(int maxFaults) {
    int faults = 0;
    int meanStepsBetweenFaults = 5 + random.nextInt(40);
    for (int step = 0; ; step++) {
      Referee.check(step < MAX_STEPS, "jobs end in bounded time", step);
      now += random.nextInt(20);
      if (faults < maxFaults && random.nextInt(meanStepsBetweenFaults) == 0) {
        faults++;
        injectFault();
      }
      List<Runnable> steps = possibleSteps();
      if (alarm <= now || (steps.isEmpty() && alarm != NO_ALARM)) {
        now = Math.max(now, alarm);
        alarm = NO_ALARM;
        scheduler.wake();
      } else if (steps.isEmpty()) {
        return;
      } else {
        pick(steps).run();
      }
    }
  }

  private List<Runnable> possibleSteps() {
    List<Runnable> steps = new ArrayList<>();
    if (!arrivals.isEmpty()) {
      steps.add(() -> arrivals.remove().run());
    }
    clients.forEach(client -> client.offerStep(steps));
    for (SimulatedWorker worker : workers.values()) {
      if (!worker.reports.isEmpty()) {
        steps.add(() -> deliver(worker, worker.reports.remove()));
      }
      if (!worker.dead) {
        worker.offerSteps(steps);
        if (!worker.commands.isEmpty()) {
          steps.add(() -> worker.obey(worker.commands.remove()));
        }
      } else if (registered.contains(worker)) {
        steps.add(() -> noticeLoss(worker));
      }
    }
    return steps;
  }

  private void deliver(SimulatedWorker worker, Report report) {
    if (registered.contains(worker)) {
      referee.received(worker.description.id(), report);
    }
    scheduler.report(worker.description.id(), report);
  }

  private void noticeLoss(SimulatedWorker worker) {
    registered.remove(worker);
    referee.lost(worker.description.id());
    scheduler.workerLost(worker.description.id(), "injected");
    arrivals.add(() -> addWorker(worker.description.dedicatedJob()));
  }

  private void injectFault() {
    if (registered.isEmpty() || referee.running.isEmpty()) {
      return;
    }
    AttemptId attempt = pick(referee.running.keySet());
    int kind = random.nextInt(100);
    if (kind < 55) {
      worker(referee.running.get(attempt)).injectFault();
    } else if (kind < 85) {
      pick(registered).dead = true;
    } else if (kind < 96) {
      scheduler.kill(attempt, random.nextBoolean());
    } else if (kind < 98) {
      scheduler.kill(attempt.job(), "injected");
    } else {
      scheduler.fail(attempt.job(), "injected");
    }
  }

  boolean commits(AttemptId id) {
    return committingStages.contains(id.job() + "/" + id.stage());
  }

  SimulatedWorker worker(String id) {
    return workers.get(id);
  }

  <T> T pick(Collection<T> choices) {
    return new ArrayList<>(choices).get(random.nextInt(choices.size()));
  }

  @Override
  public void send(String workerId, Command command) {
    SimulatedWorker worker = worker(workerId);
    Referee.check(registered.contains(worker), "lost workers get no commands", command);
    Command delivered = wire.apply(command);
    if (delivered != null) {
      referee.sent(worker.description, delivered);
      worker.commands.add(delivered);
    }
  }

  @Override
  public void wakeAt(long millis) {
    Referee.check(millis > now, "alarms lie in the future", millis);
    alarm = Math.min(alarm, millis);
  }

  @Override
  public void jobEnded(JobStatus status) {
    referee.jobEnded(status);
  }
}
