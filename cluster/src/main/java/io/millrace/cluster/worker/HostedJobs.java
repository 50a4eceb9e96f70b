package io.millrace.cluster.worker;

import static java.util.Objects.requireNonNull;

import io.millrace.cluster.content.ContentStore;
import io.millrace.cluster.pages.PageClient;
import io.millrace.cluster.process.ChildProcesses;
import io.millrace.cluster.remote.Gateway;
import io.millrace.core.graph.Isolation;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.settings.DaemonSettings;
import io.millrace.core.settings.Settings;
import io.millrace.core.task.TaskContext;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Counter;
import io.millrace.core.tracker.Report;
import io.millrace.tasktracker.Site;
import io.millrace.tasktracker.TaskTracker;
import io.millrace.tasktracker.exchange.PageRequest;
import io.millrace.tasktracker.exchange.ServedPages;
import io.millrace.tasktracker.memory.MemoryBudget;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The jobs that are open on a tasktracker daemon, each in its threads or in child processes. */
final class HostedJobs implements Site, AutoCloseable {
  private final Configuration conf;
  private final Path scratch;
  private final ContentStore cache;
  private final Gateway gateway;
  private final NetworkMeter network;
  private final TaskLogs logs;
  private final TaskTracker threads;
  private final Map<String, HostedJob> jobs = new ConcurrentHashMap<>();
  private final Set<AttemptId> running = ConcurrentHashMap.newKeySet();
  private volatile Consumer<Report> jobTracker = report -> {};

  private static final class HostedJob {
    final JobFiles files;
    final OutputStream log;
    @Nullable ChildProcesses processes;
    boolean closing;

    HostedJob(JobFiles files, OutputStream log) {
      this.files = files;
      this.log = log;
    }
  }

  HostedJobs(Configuration conf, String host, Path scratch, Gateway gateway, PageClient pages)
      throws IOException {
    this.conf = conf;
    this.scratch = scratch;
    this.gateway = gateway;
    cache =
        new ContentStore(scratch.resolve("cache"), DaemonSettings.CACHE.get(conf), Duration.ZERO);
    network = new NetworkMeter(host, pages);
    logs = new TaskLogs(gateway);
    MemoryBudget budget = new MemoryBudget(Settings.MEMORY.get(conf), Settings.SLOTS.get(conf));
    threads = new TaskTracker(budget, scratch, this::reported, pages, this);
  }

  /** Begins a new life, while no job is open. */
  void reportTo(String workerId, Consumer<Report> reports) {
    logs.signAs(workerId);
    jobTracker = reports;
  }

  /** For one thread at a time. */
  void obey(Command command) {
    if (command instanceof Command.OpenJob open) {
      open(open.job());
      return;
    }
    HostedJob job = requireNonNull(jobs.get(command.jobId()), command.jobId());
    job.closing |= command instanceof Command.CloseJob;
    AttemptId launched = command instanceof Command.Launch launch ? launch.attempt() : null;
    try {
      if (launched != null) {
        running.add(launched);
      }
      if (job.processes != null) {
        job.processes.obey(command);
      } else {
        threads.obey(command);
      }
    } catch (RuntimeException | Error e) {
      if (launched != null) {
        running.remove(launched);
      }
      throw e;
    }
  }

  private void open(JobSpec shipped) {
    JobFiles files = new JobFiles(shipped, cache, gateway);
    HostedJob job = new HostedJob(files, logs.open(shipped.id()));
    if (shipped.environment().isolation() == Isolation.CHILD_PROCESS) {
      job.processes =
          ChildProcesses.open(files.local, files::fetch, conf, scratch, job.log, this::reported);
    } else {
      threads.obey(new Command.OpenJob(files.local));
    }
    jobs.put(shipped.id(), job);
  }

  ServedPages serve(PageRequest request) throws IOException {
    return threads.serve(request);
  }

  @Override
  public void prepare(AttemptId attempt) throws IOException, InterruptedException {
    HostedJob job = requireNonNull(jobs.get(attempt.job()));
    TaskOutput.copyTo(job.log);
    job.files.fetch();
  }

  @Override
  public List<Counter> counters(TaskContext attempt) {
    return network.countersOfThisThread(attempt);
  }

  private void reported(Report report) {
    if (report instanceof Report.JobClosed closed) {
      // Whoever sees that the job has ended finds its log complete.
      logs.close(closed.job(), () -> forget(closed));
      return;
    }
    jobTracker.accept(report);
    if (report instanceof Report.Ended end) {
      running.remove(end.attempt());
      changed();
    }
  }

  private void forget(Report.JobClosed closed) {
    jobTracker.accept(closed);
    requireNonNull(jobs.get(closed.job())).files.release();
    jobs.remove(closed.job());
    changed();
  }

  /** Stops every attempt at once, even in its commit: the jobtracker may have replaced it. */
  void stopAttempts() {
    threads.stopAttempts();
    for (HostedJob job : jobs.values()) {
      if (job.processes != null) {
        job.processes.kill();
      }
    }
  }

  /** Waits for stopped attempts, and then drops all that was kept for any job. */
  void closeAll() throws InterruptedException {
    await(running::isEmpty);
    jobs.forEach(
        (id, job) -> {
          if (!job.closing) {
            obey(new Command.CloseJob(id));
          }
        });
    await(jobs::isEmpty);
  }

  private synchronized void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      wait();
    }
  }

  private synchronized void changed() {
    notifyAll();
  }

  @Override
  public void close() {
    threads.close();
    logs.close();
  }
}
