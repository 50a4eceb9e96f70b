package io.millrace.jobtracker;

import com.google.common.collect.Iterables;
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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Watches the messages that enter and leave a scheduler, and objects to any broken promise. */
final class Referee {
  final Map<String, JobSpec> jobs = new LinkedHashMap<>();
  final Map<String, StageGraph> graphs = new HashMap<>();
  final SimulatedData data = new SimulatedData();
  final Map<AttemptId, SimulatedWorker> holders = new HashMap<>();

  /** The jobs whose submission was answered. */
  final Set<String> accepted = new LinkedHashSet<>();

  /** The jobs whose commit took effect. */
  final Set<String> committed = new HashSet<>();

  final Map<AttemptId, String> running = new LinkedHashMap<>();
  private final Map<String, JobStatus> ended = new HashMap<>();
  private final Set<AttemptId> launched = new HashSet<>();
  private final Set<AttemptId> granted = new HashSet<>();
  private final Set<AttemptId> succeeded = new HashSet<>();
  private final Set<List<String>> open = new HashSet<>();

  private final Set<String> commitsLaunched = new HashSet<>();

  /** The successes that may not have reached the journal. */
  private final Set<AttemptId> doubtful = new HashSet<>();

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
      check(succeeded.containsAll(data.readBy(id)), "producers finish before a commit", id);
      granted.add(id);
      data.granted(id);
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
    check(
        id.isLifecycle() || hasStep(succeeded, id.job(), AttemptId.SETUP_STAGE),
        "setup comes first",
        id);
    boolean commit = id.stage() == AttemptId.COMMIT_STAGE;
    check(!commit || commitsLaunched.add(id.job()), "a job commits once", id);
    check(!ended.containsKey(id.job()), "an ended job runs nothing", id);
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

  /** All that was reported so far may have died with the jobtracker, unless it has acted on it. */
  void restarted() {
    doubtful.addAll(succeeded);
  }

  void jobEnded(JobStatus status) {
    String job = status.id();
    check(ended.put(job, status) == null, "a job ends once", job);
    check(open.stream().noneMatch(pair -> pair.get(1).equals(job)), "all close first", job);
  }

  void checkEnd(String job, JobView view) {
    JobStatus status = view.status();
    boolean success = status.state() == JobStatus.State.SUCCEEDED;
    check(status.hasEnded(), "every job ends", job);
    check(status.equals(ended.getOrDefault(job, status)), "an outcome stays as it is", status);
    check(
        success == committed.contains(job) || status.failure().contains("is unknown"),
        "commit decides",
        status);
    check(success == status.failure().isEmpty(), "a failure has a cause", job);
    boolean aborted =
        hasStep(launched, job, AttemptId.ABORT_FAILED_STAGE)
            || hasStep(launched, job, AttemptId.ABORT_KILLED_STAGE)
            || status.failure().contains("No tasktracker was left")
            || status.failure().contains("abort failed too");
    boolean setUp = hasStep(launched, job, AttemptId.SETUP_STAGE);
    check(success ? !aborted : aborted || !setUp, "what was set up is committed or aborted", job);
    if (success && jobs.get(job).growing()) {
      Set<Counter> possible = new HashSet<>();
      succeeded.stream()
          .filter(id -> id.job().equals(job))
          .forEach(id -> possible.add(counterOf(id)));
      check(possible.containsAll(view.counters()), "no task counts twice", view.counters());
    } else if (success) {
      checkResult(view);
    }
  }

  /** Checks that a successful job's result is one that a run without faults could have given. */
  private void checkResult(JobView view) {
    String job = view.status().id();
    StageGraph graph = jobs.get(job).graph();
    List<Set<Long>> survivors = new ArrayList<>();
    List<Counter> expected = new ArrayList<>();
    for (int stage = 0; stage < graph.stages().size(); stage++) {
      Set<Long> inputs = new HashSet<>();
      graph
          .edgesInto(stage)
          .forEach(e -> inputs.addAll(survivors.get(graph.outputs().get(e).producer())));
      Set<Long> results = new HashSet<>();
      List<TaskStatus> tasks = view.tasks(stage);
      for (int index = 0; index < tasks.size(); index++) {
        TaskStatus task = tasks.get(index);
        List<AttemptId> published = data.publishedFor(new TaskKey(job, stage, index));
        if (task.state() == TaskStatus.State.FAILED) {
          check(published.isEmpty(), "skipped tasks publish nothing", published);
          continue;
        }
        check(succeeded.contains(task.attempt()), "every task has succeeded", task);
        check(
            data.valuesReadBy(task.attempt()).equals(inputs),
            "results derive from survivors",
            task);
        for (AttemptId id : published) {
          boolean known = succeeded.contains(id) && !doubtful.contains(id);
          boolean last = id.equals(Iterables.getLast(published));
          check(
              !(known || last) || data.valuesReadBy(id).equals(inputs),
              "commits derive from survivors",
              id);
        }
        results.add(data.valueOf(task.attempt()));
        expected.add(counterOf(task.attempt()));
      }
      int tolerated = graph.stages().get(stage).failurePolicy().toleratedTasks();
      check(tasks.size() - results.size() <= tolerated, "tolerated failures", stage);
      survivors.add(results);
    }
    check(view.counters().equals(expected), "each task counts once", view.counters());
  }

  /** Checks that results are whole, and derive from one version of each task since a checkpoint. */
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
      check(other == null || data.areAlike(other, id), "results derive from one version", id);
      boolean checkpoint =
          graph.outputsOf(id.stage()).stream()
              .anyMatch(output -> graph.outputs().get(output).storage() == Storage.MATERIALIZED);
      if (other == null && !checkpoint) {
        sources.addAll(data.readBy(id));
      }
    }
  }

  static Counter counterOf(AttemptId id) {
    return new Counter("stage " + id.stage(), "", "task " + id.task(), "", 1_000_000 + id.number());
  }

  private List<AttemptId> runningOf(String job) {
    return running.keySet().stream().filter(id -> id.job().equals(job)).toList();
  }

  private static boolean sameTask(AttemptId a, AttemptId b) {
    return a.stage() == b.stage() && a.task() == b.task();
  }

  private static boolean hasStep(Set<AttemptId> attempts, String job, int stage) {
    return attempts.stream().anyMatch(id -> id.stage() == stage && id.job().equals(job));
  }
}
