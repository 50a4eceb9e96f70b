package io.millrace.jobtracker;

import com.google.common.collect.Iterables;
import io.millrace.core.graph.Isolation;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.Worker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Random jobs on random workers, with messages delayed and faults injected as a seed dictates. */
final class Simulation implements Effects {
  private static final int MAX_STEPS = 100_000;
  private static final long NEVER = Long.MAX_VALUE;

  final Random random;
  final SimulatedJobs jobs;
  final Referee referee = new Referee();

  /** Words that show which paths the run has taken. */
  final Set<String> seen = new HashSet<>();

  final SimulatedTracker tracker;

  private final long seed;
  private final Scenario scenario;
  private final List<SimulatedClient> clients = new ArrayList<>();
  private final List<SimulatedWorker> workers = new ArrayList<>();
  private final Map<String, SimulatedWorker> registered = new LinkedHashMap<>();
  private final Deque<Runnable> arrivals = new ArrayDeque<>();
  private int workersAdded;
  private long now;
  private long alarm = NEVER;

  Simulation(long seed, Scenario scenario) {
    this.seed = seed;
    this.scenario = scenario;
    random = new Random(new Random(seed).nextLong());
    jobs = new SimulatedJobs(random, !scenario.faults().contains(Scenario.Fault.ATTEMPT_FAILS));
    tracker = new SimulatedTracker(this, scenario.journaled() ? scenario.bug().medium() : null);
  }

  /** Runs until nothing is left to happen, and returns the jobs. */
  List<JobView> run() {
    try {
      populate();
      play();
      List<JobView> views = new ArrayList<>();
      for (String job : referee.jobs.keySet()) {
        JobView view = tracker.scheduler.job(job);
        referee.checkEnd(job, view);
        views.add(view);
        seen.add(view.status().failure());
        view.allOutcomes().forEach(outcome -> seen.add(outcome.diagnostics()));
      }
      Referee.check(
          registered.values().stream().noneMatch(w -> w.draining), "a drained worker leaves", seed);
      return views;
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("Replay with -Dsimulation.seed=" + seed + ": " + e, e);
    }
  }

  private void populate() {
    List<Runnable> events = new ArrayList<>();
    for (int i = random.nextInt(4); i >= 0; i--) {
      events.add(() -> addWorker(null));
    }
    for (int i = random.nextInt(3); i >= 0; i--) {
      JobSpec job = jobs.job("j" + i, scenario.growing() && i != 1 && random.nextInt(4) > 0);
      events.add(() -> clients.add(new SimulatedClient(job, this)));
      if (job.environment().isolation() == Isolation.PROCESS) {
        events.addAll(Collections.nCopies(1 + random.nextInt(2), () -> addWorker(job.id())));
      }
    }
    Collections.shuffle(events, random);
    arrivals.addAll(events);
  }

  private void addWorker(String dedicatedJob) {
    int host = random.nextInt(4);
    int slots = dedicatedJob == null ? 1 + random.nextInt(3) : 1;
    Worker description =
        new Worker("w" + workersAdded++, "h" + host, "r" + host / 2, slots, "", dedicatedJob);
    SimulatedWorker worker = new SimulatedWorker(description, this);
    workers.add(worker);
    registered.put(description.id(), worker);
    tracker.take().register(description);
  }

  private void play() {
    int faults = 0;
    int meanStepsBetweenFaults = 5 + random.nextInt(80);
    for (int step = 0; ; step++) {
      Referee.check(step < MAX_STEPS, "jobs end in bounded time", step);
      now += random.nextInt(20);
      if (faults < scenario.maxFaults() && random.nextInt(meanStepsBetweenFaults) == 0) {
        faults += injectFault() ? 1 : 0;
      }
      List<Runnable> steps = possibleSteps();
      if (alarm <= now) {
        alarm = NEVER;
        tracker.take().wake();
      } else if (!steps.isEmpty()) {
        pick(steps).run();
      } else if (nextMoment() == NEVER) {
        return;
      } else {
        now = nextMoment();
      }
    }
  }

  private long nextMoment() {
    long next = alarm;
    for (SimulatedWorker worker : workers) {
      next = worker.isStalled() ? Math.min(next, worker.stalledUntil) : next;
    }
    return next;
  }

  private List<Runnable> possibleSteps() {
    List<Runnable> steps = new ArrayList<>();
    if (!arrivals.isEmpty()) {
      steps.add(() -> arrivals.remove().run());
    }
    tracker.offerStep(steps);
    clients.forEach(client -> client.offerStep(steps));
    workers.removeIf(worker -> worker.dead && worker.cutOff && worker.reports.isEmpty());
    for (SimulatedWorker worker : workers) {
      if (!worker.reports.isEmpty()) {
        steps.add(() -> deliver(worker, worker.reports.remove()));
      }
      if (worker.dead && !worker.cutOff) {
        steps.add(() -> giveUp(worker));
      }
      worker.offerSteps(steps);
    }
    return steps;
  }

  private void deliver(SimulatedWorker worker, Report report) {
    if (!worker.cutOff) {
      referee.received(worker.description.id(), report);
    }
    tracker.take().report(worker.description.id(), scenario.bug().change(report));
  }

  private void giveUp(SimulatedWorker worker) {
    cutOff(worker);
    tracker.take().workerLost(worker.description.id(), "injected");
  }

  private void cutOff(SimulatedWorker worker) {
    worker.cutOff = true;
    registered.remove(worker.description.id());
    referee.lost(worker.description.id());
    if (!worker.draining) {
      replace(worker);
    }
  }

  private void replace(SimulatedWorker worker) {
    arrivals.add(() -> addWorker(worker.description.dedicatedJob()));
  }

  private boolean injectFault() {
    if (referee.running.isEmpty()) {
      return false;
    }
    AttemptId attempt = pick(referee.running.keySet());
    SimulatedWorker busy = registered.get(referee.running.get(attempt));
    SimulatedWorker any = pick(registered.values());
    Scenario.Fault fault = pick(scenario.faults());
    switch (fault) {
      case ATTEMPT_FAILS -> busy.injectFault();
      case WORKER_DIES -> any.dead = true;
      case WORKER_STALLS -> busy.stall();
      case ZOMBIE -> {
        busy.stall();
        giveUp(busy);
      }
      case DRAIN -> drain(any);
      case CLIENT_KILLS -> kill(attempt);
      case REPORT_DUPLICATED -> any.repeatReport();
      case RESTART, POWER_FAILURE -> restart(fault == Scenario.Fault.POWER_FAILURE);
    }
    return true;
  }

  private void drain(SimulatedWorker worker) {
    if (!worker.draining) {
      worker.draining = true;
      replace(worker);
      tracker.take().drain(worker.description.id());
    }
  }

  private void kill(AttemptId attempt) {
    int kind = random.nextInt(8);
    if (kind == 0) {
      tracker.take().kill(attempt.job(), "injected");
    } else if (kind == 1) {
      tracker.take().fail(attempt.job(), "injected");
    } else {
      tracker.take().kill(attempt, random.nextBoolean());
    }
  }

  private void restart(boolean losesPower) {
    tracker.kill(losesPower);
    for (SimulatedWorker worker : List.copyOf(registered.values())) {
      while (!worker.commands.isEmpty() && random.nextBoolean()) {
        worker.commands.removeLast();
      }
      if (random.nextBoolean()) {
        worker.stall();
      }
      cutOff(worker);
    }
    alarm = NEVER;
    referee.restarted();
    tracker.restart();
    for (String job : referee.accepted) {
      Referee.check(tracker.scheduler.job(job) != null, "no accepted job is lost", job);
    }
  }

  long now() {
    return now;
  }

  <T> T pick(Collection<T> choices) {
    return Iterables.get(choices, random.nextInt(choices.size()));
  }

  @Override
  public void send(String workerId, Command command) {
    SimulatedWorker worker = registered.get(workerId);
    // A command may have waited for the journal while its worker was lost.
    Referee.check(worker != null || scenario.journaled(), "lost workers get no commands", command);
    Command delivered = scenario.bug().change(command);
    if (worker != null && delivered != null) {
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

  @Override
  public void drained(String workerId) {
    SimulatedWorker worker = registered.get(workerId);
    if (worker != null) {
      Referee.check(!referee.running.containsValue(workerId), "draining ends no attempt", workerId);
      worker.dead = true;
      cutOff(worker);
      seen.add("A worker was drained");
    }
  }
}
