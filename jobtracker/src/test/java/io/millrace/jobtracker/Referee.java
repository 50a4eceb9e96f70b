package io.millrace.jobtracker;

import io.millrace.core.graph.Isolation;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Stage;
import io.millrace.core.graph.StageGraph;
import io.millrace.core.graph.Storage;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Counter;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.TaskStatus;
import io.millrace.core.tracker.Worker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Watches the messages that enter and leave a scheduler, and objects to any broken promise. */
final class Referee {
  final Map<String, JobSpec> jobs = new LinkedHashMap<>();
  final Map<String, StageGraph> graphs = new HashMap<>();
  final Map<String, JobStatus> ended = new HashMap<>();

  /** For each attempt, the producing attempts whose pages it read. */
  final Map<AttemptId, Set<AttemptId>> reads = new HashMap<>();

  /** Attempts whose commit took effect. */
  final Set<AttemptId> published = new HashSet<>();

  final Map<AttemptId, String> running = new LinkedHashMap<>();
  private final Set<AttemptId> launched = new HashSet<>();
  private final Set<AttemptId> granted = new HashSet<>();
  private final Set<AttemptId> succeeded = new HashSet<>();
  private final Set<List<String>> open = new HashSet<>();

  static void check(boolean holds, String promise, Object subject) {
    if (!holds) {
      throw new AssertionError("Broken: " + promise + " (" + subject + ")");
    }
  }

  void sent(Worker worker, Command command) {
    if (command instanceof Command.OpenJob opening) {
      JobSpec job = opening.job();
      boolean process = job.environment().isolation() == Isolation.PROCESS;
      check(open.add(List.of(worker.id(), job.id())), "a job opens once", worker);
      check(
          process ? job.id().equals(worker.dedicatedJob()) : worker.dedicatedJob() == null,
          "workers serve only their kind of job",
          worker);
    } else if (command instanceof Command.Launch launch) {
      launching(worker, launch.attempt());
    } else if (command instanceof Command.GrantCommit grant) {
      AttemptId id = grant.attempt();
      check(
          runningOf(id.job()).stream().noneMatch(o -> sameTask(o, id) && granted.contains(o)),
          "one committer at a time",
          id);
      check(succeeded.containsAll(reads.get(id)), "producers finish before a commit", id);
      granted.add(id);
    } else if (command instanceof Command.CloseJob close) {
      check(runningOf(close.job()).isEmpty(), "a job closes without attempts", close);
    }
  }

  private void launching(Worker worker, AttemptId id) {
    List<AttemptId> others = runningOf(id.job());
    check(launched.add(id), "attempt ids are unique", id);
    check(open.contains(List.of(worker.id(), id.job())), "a job opens before it runs", id);
    check(Collections.frequency(running.values(), worker.id()) < worker.slots(), "slot limit", id);
    check(others.size() < jobs.get(id.job()).maxRunningAttempts(), "the job's limit", id);
    check(!id.isLifecycle() || others.isEmpty(), "lifecycle steps run alone", id);
    AttemptId setup = step(id.job(), AttemptId.SETUP_STAGE);
    check((id.isLifecycle() ? launched : succeeded).contains(setup), "setup comes first", id);
    running.put(id, worker.id());
  }

  void received(String worker, Report report) {
    if (report instanceof Report.Ended end) {
      running.remove(end.attempt());
      if (end instanceof Report.Succeeded) {
        succeeded.add(end.attempt());
      }
    } else if (report instanceof Report.JobClosed closed) {
      open.remove(List.of(worker, closed.job()));
    }
  }

  void lost(String worker) {
    running.values().removeIf(worker::equals);
    open.removeIf(pair -> pair.get(0).equals(worker));
  }

  void jobEnded(JobStatus status) {
    String job = status.id();
    boolean success = status.state() == JobStatus.State.SUCCEEDED;
    check(ended.put(job, status) == null, "a job ends once", job);
    check(open.stream().noneMatch(pair -> pair.get(1).equals(job)), "all close first", job);
    check(success == succeeded.contains(step(job, AttemptId.COMMIT_STAGE)), "commit decides", job);
    check(success == status.failure().isEmpty(), "a failure has a cause", job);
    boolean aborted =
        launched.contains(step(job, AttemptId.ABORT_FAILED_STAGE))
            || launched.contains(step(job, AttemptId.ABORT_KILLED_STAGE))
            || status.failure().contains("No tasktracker was left");
    boolean setUp = launched.contains(step(job, AttemptId.SETUP_STAGE));
    check(aborted == (setUp && !success), "what was set up is committed or aborted", job);
  }

  /** Checks that a successful job's result is one that a run without faults could have given. */
  void checkResult(JobView view) {
    String job = view.status().id();
    StageGraph graph = jobs.get(job).graph();
    List<Set<AttemptId>> survivors = new ArrayList<>();
    List<Counter> expected = new ArrayList<>();
    for (int stage = 0; stage < graph.stages().size(); stage++) {
      Set<AttemptId> inputs = new HashSet<>();
      graph
          .edgesInto(stage)
          .forEach(e -> inputs.addAll(survivors.get(graph.outputs().get(e).producer())));
      Set<AttemptId> results = new HashSet<>();
      for (TaskStatus task : view.tasks(stage)) {
        if (task.state() != TaskStatus.State.FAILED) {
          check(succeeded.contains(task.attempt()), "every task has succeeded", task);
          check(reads.get(task.attempt()).equals(inputs), "results derive from survivors", task);
          results.add(task.attempt());
          expected.add(counterOf(task.attempt()));
        }
      }
      int tolerated = graph.stages().get(stage).failurePolicy().toleratedTasks();
      check(view.tasks(stage).size() - results.size() <= tolerated, "tolerated failures", stage);
      for (AttemptId id : published) {
        if (id.job().equals(job) && id.stage() == stage) {
          check(
              results.stream().anyMatch(r -> sameTask(r, id)), "skipped tasks publish nothing", id);
          check(
              !succeeded.contains(id) || reads.get(id).equals(inputs),
              "commits derive from survivors",
              id);
        }
      }
      survivors.add(results);
    }
    check(view.counters().equals(expected), "each task counts once", view.counters());
  }

  /** Checks that results are whole, and derive from one attempt of each task since a checkpoint. */
  void checkAnswer(String job, List<Integer> stages, List<List<AttemptId>> results) {
    StageGraph graph = graphs.get(job);
    Deque<AttemptId> sources = new ArrayDeque<>();
    for (int i = 0; i < stages.size(); i++) {
      Stage stage = graph.stages().get(stages.get(i));
      int missing = stage.tasks().size() - results.get(i).size();
      check(missing <= stage.failurePolicy().toleratedTasks(), "every task has a result", stage);
      sources.addAll(results.get(i));
    }
    Map<List<Integer>, AttemptId> versions = new HashMap<>();
    while (!sources.isEmpty()) {
      AttemptId id = sources.remove();
      AttemptId other = versions.put(List.of(id.stage(), id.task()), id);
      check(succeeded.contains(id), "results derive from successes", id);
      check(other == null || other.equals(id), "results derive from one version", id);
      boolean checkpoint =
          graph.outputsOf(id.stage()).stream()
              .anyMatch(output -> graph.outputs().get(output).storage() == Storage.MATERIALIZED);
      if (other == null && !checkpoint) {
        sources.addAll(reads.get(id));
      }
    }
  }

  static Counter counterOf(AttemptId id) {
    return new Counter("stage " + id.stage(), "", "task " + id.task(), "", 1000 + id.number());
  }

  private List<AttemptId> runningOf(String job) {
    return running.keySet().stream().filter(id -> id.job().equals(job)).toList();
  }

  private static boolean sameTask(AttemptId a, AttemptId b) {
    return a.stage() == b.stage() && a.task() == b.task();
  }

  private static AttemptId step(String job, int stage) {
    return new AttemptId(job, stage, 0, 0);
  }
}
