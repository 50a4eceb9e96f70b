package io.millrace.tasktracker;

import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Report;
import io.millrace.tasktracker.exchange.PageRequest;
import io.millrace.tasktracker.exchange.RemotePages;
import io.millrace.tasktracker.exchange.ServedPages;
import io.millrace.tasktracker.isolation.SlotLoader;
import io.millrace.tasktracker.memory.MemoryBudget;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Obeys a jobtracker's commands, none of which blocks, and reports what comes of them. */
public final class TaskTracker implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TaskTracker.class);
  private static final long WATCH_MILLIS = 500;

  private final MemoryBudget budget;
  private final Path scratch;
  private final Function<String, ClassLoader> driverLoaders;
  private final Consumer<Report> reports;
  private final RemotePages remotePages;
  private final @Nullable OwnProcess ownProcess;
  private final ExecutorService helpers = Executors.newCachedThreadPool(TaskTracker::daemon);
  private final ScheduledExecutorService watchman =
      Executors.newSingleThreadScheduledExecutor(TaskTracker::daemon);
  private final Cores cores = new Cores(helpers);
  private final Map<String, OpenJob> jobs = new HashMap<>();
  private final Map<AttemptId, Watch> running = new HashMap<>();
  private final Deque<SlotLoader> idleLoaders = new ArrayDeque<>();
  private volatile Site site = Site.NONE;

  /**
   * Starts a tasktracker, which runs as many attempts at once as it is told to.
   *
   * @param scratch a private local directory
   * @param driverLoaders for a job's id, the loader of its classes when slots get none of their own
   * @param reports must not block
   */
  public TaskTracker(
      MemoryBudget budget,
      Path scratch,
      Function<String, ClassLoader> driverLoaders,
      Consumer<Report> reports) {
    this(budget, scratch, driverLoaders, reports, RemotePages.NONE, null);
  }

  /** Starts the tasktracker of a daemon, whose jobs bring all their classes with them. */
  public TaskTracker(
      MemoryBudget budget, Path scratch, Consumer<Report> reports, RemotePages peers, Site site) {
    this(budget, scratch, job -> TaskTracker.class.getClassLoader(), reports, peers, null);
    this.site = site;
  }

  /**
   * Starts a tasktracker that has peers in other processes.
   *
   * @param ownProcess null unless this process serves one job, an attempt at a time
   */
  public TaskTracker(
      MemoryBudget budget,
      Path scratch,
      Function<String, ClassLoader> driverLoaders,
      Consumer<Report> reports,
      RemotePages remotePages,
      @Nullable OwnProcess ownProcess) {
    this.remotePages = remotePages;
    this.ownProcess = ownProcess;
    this.budget = budget;
    this.scratch = scratch;
    this.driverLoaders = driverLoaders;
    this.reports = reports;
    var unused =
        watchman.scheduleWithFixedDelay(
            this::watch, WATCH_MILLIS, WATCH_MILLIS, TimeUnit.MILLISECONDS);
  }

  public synchronized void obey(Command command) {
    if (command instanceof Command.OpenJob open) {
      String id = open.job().id();
      jobs.put(
          id,
          new OpenJob(
              open.job(),
              scratch.resolve(id),
              budget,
              driverLoaders.apply(id),
              remotePages,
              ownProcess));
    } else if (command instanceof Command.Launch launch) {
      launch(launch);
    } else if (command instanceof Command.UpdateProducers update) {
      job(update.job()).exchange().update(update.stage(), update.producers());
    } else if (command instanceof Command.GrantCommit grant) {
      ifRunning(grant.attempt(), watch -> watch.attempt().context().grantCommit());
    } else if (command instanceof Command.Kill kill) {
      ifRunning(kill.attempt(), Watch::kill);
    } else if (command instanceof Command.AddStage add) {
      job(add.job()).add(add.stage());
    } else if (command instanceof Command.ListHeld held) {
      job(held.job()).setHeldPrograms(held.programs());
    } else if (command instanceof Command.ReleaseOutput release) {
      job(release.job()).exchange().release(release.output());
      job(release.job()).exchange().sweepOn(helpers);
    } else if (command instanceof Command.ForgetStage forget) {
      job(forget.job()).forget(forget.stage());
      job(forget.job()).exchange().sweepOn(helpers);
    } else if (command instanceof Command.CloseJob close) {
      closeJob(close.job());
    } else {
      throw new IllegalArgumentException("Unknown command " + command.getClass().getName());
    }
  }

  /** The pages that a consumer in another process asks for. */
  public synchronized ServedPages serve(PageRequest request) throws IOException {
    OpenJob job = jobs.get(request.producer().job());
    if (job == null) {
      throw new IOException("this tasktracker does not have its job open");
    }
    return job.exchange().serve(request);
  }

  /** Stops all attempts, those that commit too, since others may have been given their tasks. */
  public synchronized void stopAttempts() {
    for (Watch watch : running.values()) {
      watch.attempt().stop(null);
    }
  }

  /** Kills what still runs, without waiting for it. */
  @Override
  public synchronized void close() {
    watchman.shutdownNow();
    running.values().forEach(Watch::kill);
    idleLoaders.forEach(SlotLoader::close);
    idleLoaders.clear();
    helpers.shutdown();
  }

  private OpenJob job(String id) {
    return Objects.requireNonNull(jobs.get(id), id);
  }

  private void ifRunning(AttemptId attempt, Consumer<Watch> action) {
    Watch watch = running.get(attempt);
    if (watch != null) {
      action.accept(watch);
    }
  }

  private void launch(Command.Launch launch) {
    AttemptId id = launch.attempt();
    OpenJob job = job(id.job());
    if (!id.isLifecycle()) {
      job.exchange().expect(job.stage(id.stage()), id);
    }

    AttemptContext context = new AttemptContext(launch, job, budget, cores, reports);
    SlotLoader loader = idleLoaders.isEmpty() ? new SlotLoader() : idleLoaders.pop();
    Attempt attempt = new Attempt(context, job, loader, cores, site, this::ended);
    running.put(id, new Watch(attempt));
    attempt.start();
  }

  private void ended(Report.Ended end, SlotLoader loader) {
    boolean reusable = false;
    try {
      loader.release();
      reusable = true;
    } finally {
      synchronized (this) {
        if (running.remove(end.attempt()) != null) {
          if (reusable) {
            idleLoaders.push(loader);
          }
          reports.accept(end);
        } else {
          loader.close();
        }
      }
    }
  }

  private void closeJob(String id) {
    OpenJob job = job(id);
    jobs.remove(id);
    helpers.execute(
        () -> {
          try {
            job.close();
          } finally {
            reports.accept(new Report.JobClosed(id));
          }
        });
  }

  private synchronized void watch() {
    for (Watch watch : List.copyOf(running.values())) {
      AttemptId id = watch.attempt().context().attempt();
      try {
        if (watch.isStuck()) {
          if (ownProcess != null) {
            ownProcess.onStuck().accept(watch.abandonment());
          }
          LOG.warn("{} ignores the request to stop, so its thread is left behind", id);
          running.remove(id);
          watch.attempt().slotLoader().discard();
          reports.accept(watch.abandonment());
        } else {
          reports.accept(watch.progress());
        }
      } catch (RuntimeException | OutOfMemoryError e) {
        // An exception would end the schedule, and with it every timeout.
        LOG.warn("Cannot check on {}: {}", id, e.toString());
      }
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(null, work, "millrace tasktracker", 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(TaskTracker.class.getClassLoader());
    return thread;
  }
}
