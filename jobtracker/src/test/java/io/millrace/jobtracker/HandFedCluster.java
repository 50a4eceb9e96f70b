package io.millrace.jobtracker;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.graph.Payload;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Counter;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.Worker;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * A scheduler whose workers do only what a test tells them. Attempts go by short names: {@code
 * "1.2"} is the attempt that runs task 2 of stage 1 of the job {@link #JOB}, {@code "b:setup"} the
 * setup of job {@code b}, and {@code "1.2'"} a second attempt beside the first.
 */
final class HandFedCluster implements Effects {
  static final String JOB = "job";
  private static final List<String> STEPS =
      List.of("setup", "commit", "abort-failed", "abort-killed", "confirm");

  long now = 1000;
  final Scheduler scheduler;
  final List<Long> alarms = new ArrayList<>();
  private final List<String> sent = new ArrayList<>();
  private final Map<String, AttemptId> running = new LinkedHashMap<>();
  private final Map<AttemptId, String> workerOf = new HashMap<>();
  private final Deque<Runnable> closings = new ArrayDeque<>();

  HandFedCluster() {
    this(false);
  }

  HandFedCluster(boolean standalone) {
    scheduler = new Scheduler(() -> now, this, new Ledger(standalone));
  }

  void addWorker(String id, int slots) {
    addWorker(id, slots, "host-" + id, "rack");
  }

  void addWorker(String id, int slots, String host, String rack) {
    scheduler.register(new Worker(id, host, rack, slots, "", null));
  }

  /** Submits a job and lets its setup succeed. */
  void start(JobBuilder job) throws IOException {
    String id = scheduler.submit(job.build()).id();
    succeed(prefix(id) + "setup");
  }

  void succeed(String... attempts) {
    for (String name : attempts) {
      end(name, id -> new Report.Succeeded(id, "done", records(10)));
    }
  }

  void succeedWith(long digest, String... attempts) {
    for (String name : attempts) {
      end(name, id -> new Report.Succeeded(id, "done", records(10), Payload.EMPTY, digest));
    }
  }

  void fail(String attempt, String diagnostics) {
    end(attempt, id -> new Report.Failed(id, diagnostics, false));
  }

  void obeyKill(String... attempts) {
    for (String name : attempts) {
      end(name, Report.Killed::new);
    }
  }

  void end(String attempt, Function<AttemptId, Report> report) {
    AttemptId id = take(attempt);
    scheduler.report(workerOf.get(id), report.apply(id));
  }

  /** Forgets an attempt, whose end the caller reports. */
  AttemptId take(String attempt) {
    AttemptId id = id(attempt);
    running.remove(attempt);
    return id;
  }

  void requestCommit(String attempt) {
    scheduler.report(workerOf(attempt), new Report.CommitRequested(id(attempt)));
  }

  void lose(String worker) {
    running.values().removeIf(id -> workerOf.get(id).equals(worker));
    scheduler.workerLost(worker, "no heartbeat");
  }

  void answerClosings() {
    while (!closings.isEmpty()) {
      closings.remove().run();
    }
  }

  /** Lets the oldest attempt succeed until none is left, and returns their names. */
  List<String> finish() {
    List<String> order = new ArrayList<>();
    while (!running.isEmpty()) {
      order.add(running.keySet().iterator().next());
      succeed(order.get(order.size() - 1));
    }
    answerClosings();
    return order;
  }

  void pass(long millis) {
    now += millis;
    scheduler.wake();
  }

  Set<String> running() {
    return running.keySet();
  }

  AttemptId id(String attempt) {
    assertThat(running).containsKey(attempt);
    return running.get(attempt);
  }

  String workerOf(String attempt) {
    return workerOf.get(id(attempt));
  }

  /** The commands since the last call, each as the worker's id and a few words. */
  List<String> takeCommands() {
    List<String> commands = List.copyOf(sent);
    sent.clear();
    return commands;
  }

  JobView job() {
    return scheduler.job(JOB);
  }

  JobStatus status() {
    return job().status();
  }

  static List<Counter> records(long value) {
    return List.of(new Counter("group", "Group", "records", "Records", value));
  }

  @Override
  public void send(String worker, Command command) {
    String words;
    if (command instanceof Command.Launch launch) {
      String name =
          name(launch.attempt()) + (running.containsKey(name(launch.attempt())) ? "'" : "");
      assertThat(running.put(name, launch.attempt())).isNull();
      workerOf.put(launch.attempt(), worker);
      words =
          "launch "
              + name
              + (launch.formerCommitters().isEmpty() ? "" : " after " + launch.formerCommitters());
    } else if (command instanceof Command.Kill kill) {
      words = "kill " + name(kill.attempt());
    } else if (command instanceof Command.GrantCommit grant) {
      words = "grant " + name(grant.attempt());
    } else if (command instanceof Command.UpdateProducers news) {
      words =
          "news "
              + news.producers().stream().map(p -> name(p.attempt()) + " " + p.state()).toList();
    } else if (command instanceof Command.ReleaseOutput release) {
      words = "release " + release.output();
    } else if (command instanceof Command.AddStage add) {
      words = "add " + add.stage().index();
    } else if (command instanceof Command.ForgetStage forget) {
      words = "forget " + forget.stage();
    } else if (command instanceof Command.ListHeld held) {
      words = "held " + held.programs().size();
    } else if (command instanceof Command.CloseJob close) {
      closings.add(() -> scheduler.report(worker, new Report.JobClosed(close.job())));
      words = "close";
    } else {
      words = "open";
    }
    sent.add(worker + " " + words);
  }

  @Override
  public void wakeAt(long millis) {
    alarms.add(millis);
  }

  @Override
  public void jobEnded(JobStatus status) {
    sent.add(status.id() + " " + status.state());
  }

  @Override
  public void drained(String worker) {
    sent.add(worker + " may go");
  }

  private static String name(AttemptId id) {
    return prefix(id.job())
        + (id.isLifecycle() ? STEPS.get(-1 - id.stage()) : id.stage() + "." + id.task());
  }

  private static String prefix(String job) {
    return job.equals(JOB) ? "" : job + ":";
  }
}
