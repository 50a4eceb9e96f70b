package io.millrace.tasktracker;

import io.millrace.core.graph.Environment;
import io.millrace.core.settings.Settings;
import io.millrace.core.task.FatalTaskException;
import io.millrace.core.task.JobLifecycle;
import io.millrace.core.task.Pulse;
import io.millrace.core.task.TaskObserver;
import io.millrace.core.task.TaskProgram;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Counter;
import io.millrace.core.tracker.Report;
import io.millrace.tasktracker.exchange.InputLostException;
import io.millrace.tasktracker.isolation.SlotLoader;
import io.millrace.tasktracker.isolation.StreamingCommands;
import io.millrace.tasktracker.isolation.TaskExit;
import java.io.IOException;
import java.security.PrivilegedAction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one attempt's program on a new thread, as its own user, and works out how it ended. */
final class Attempt {
  private static final Logger LOG = LoggerFactory.getLogger(Attempt.class);

  private final AttemptContext context;
  private final OpenJob job;
  private final Site site;
  private final WorkingDirectory workingDirectory;
  private final StreamingCommands commands;
  private final Thread thread;
  private volatile boolean decided;
  private volatile SlotLoader slotLoader;

  Attempt(
      AttemptContext context,
      OpenJob job,
      SlotLoader slotLoader,
      Cores cores,
      Site site,
      BiConsumer<Report.Ended, SlotLoader> onEnd) {
    this.context = context;
    this.job = job;
    this.site = site;
    this.slotLoader = slotLoader;
    workingDirectory = new WorkingDirectory(job, context.directory());
    commands = new StreamingCommands(workingDirectory);
    Runnable life =
        () -> {
          cores.occupy();
          Report.Ended end;
          try {
            end = run();
          } catch (RuntimeException | Error e) {
            end = ending(e);
          } finally {
            cores.vacate();
          }
          onEnd.accept(end, this.slotLoader);
        };
    // A fresh thread leaves nothing in thread-locals for the next attempt to find.
    thread = new Thread(null, life, "millrace " + context.attempt(), 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(job.driverLoader());
  }

  AttemptContext context() {
    return context;
  }

  SlotLoader slotLoader() {
    return slotLoader;
  }

  StackTraceElement[] stack() {
    return thread.getStackTrace();
  }

  /** Whether the program has ended and its report is made. */
  boolean isDecided() {
    return decided;
  }

  void start() {
    thread.start();
  }

  /** Fails the attempt, or kills it if there is no failure. */
  void stop(@Nullable Throwable failure) {
    if (!context.pulse().isStopped()) {
      context.pulse().stop(failure);
      thread.interrupt();
      commands.killAll();
    }
  }

  /** The report for an attempt that was stopped, or else that threw or returned. */
  Report.Ended ending(@Nullable Throwable thrown) {
    AttemptId id = context.attempt();
    Pulse pulse = context.pulse();
    TaskObserver observer = context.observer();
    Throwable failure = pulse.isStopped() ? pulse.failure() : thrown;
    if (failure == null) {
      return pulse.isStopped()
          ? new Report.Killed(id)
          : new Report.Succeeded(
              id, observer.status(), counters(), context.result(), context.digest());
    }
    if (failure instanceof InputLostException lost) {
      return new Report.InputLost(id, lost.producer(), String.valueOf(lost.getMessage()));
    }
    String diagnostics =
        Diagnostics.describe(observer.whereabouts(), failure, commands.postMortem());
    return new Report.Failed(id, diagnostics, thrown instanceof FatalTaskException);
  }

  private List<Counter> counters() {
    List<Counter> counters = new ArrayList<>(context.observer().counters());
    counters.addAll(site.counters(context));
    return counters;
  }

  private Report.Ended run() {
    Throwable thrown;
    try {
      KeptLifecycle kept = keptLifecycle();
      UserGroupInformation user = kept != null ? kept.user() : job.newUser();
      thrown = user.doAs((PrivilegedAction<@Nullable Throwable>) this::runAsUser);
      if (keptLifecycle() == null) {
        closeFileSystems(user);
      }
    } catch (IOException e) {
      thrown = e;
    }
    Report.Ended end = ending(thrown);
    decided = true;
    // Threads that the program left running must find the attempt over.
    context.pulse().stop(null);
    commands.close();
    workingDirectory.close();
    context.close(end instanceof Report.Succeeded);
    return end;
  }

  private @Nullable Throwable runAsUser() {
    Environment environment = job.spec().environment();
    boolean ownLoader = job.usesSlotLoaders();
    try {
      site.prepare(context.attempt());
      LocalResources resources = job.resources();
      job.exposeClasses();
      if (job.ownProcess() != null) {
        workingDirectory.get();
      }
      ClassLoader loader;
      KeptLifecycle kept = keptLifecycle();
      SlotLoader slot = kept != null ? kept.slotLoader() : slotLoader;
      if (kept != null) {
        loader = kept.classes();
      } else if (ownLoader) {
        loader =
            slot.acquire(
                job.spec().id(),
                resources.classPath(),
                environment.userClassesFirst(),
                Settings.FAST_PATHS.get(job.configuration()));
        slot.setCommands(commands);
      } else {
        loader = job.sharedLoader();
      }
      slot.onExit(status -> stop(new TaskExit("System.exit", status)));
      thread.setContextClassLoader(loader);
      context.prepare(loader, resources.paths(), ownLoader ? slot::configure : conf -> {});
      runProgram(
          kept != null
              ? kept.program()
              : Class.forName(context.program().className()).getConstructor().newInstance());
      return null;
    } catch (Throwable e) {
      return e;
    } finally {
      var unused = Thread.interrupted();
      thread.setContextClassLoader(job.driverLoader());
      deletePagesAfterLastStep();
    }
  }

  private void runProgram(Object program) throws Exception {
    switch (context.attempt().stage()) {
      case AttemptId.SETUP_STAGE -> setUp((JobLifecycle) program);
      case AttemptId.COMMIT_STAGE -> ((JobLifecycle) program).commit(context);
      case AttemptId.CONFIRM_STAGE -> {
        if (!((JobLifecycle) program).hasCommitted(context)) {
          throw new IOException("Nothing shows that the commit has completed");
        }
      }
      case AttemptId.ABORT_FAILED_STAGE -> ((JobLifecycle) program).abort(context, false);
      case AttemptId.ABORT_KILLED_STAGE -> ((JobLifecycle) program).abort(context, true);
      default -> {
        context.pulse().beat();
        ((TaskProgram) program).run(context);
        context.finishEdges();
      }
    }
  }

  private void setUp(JobLifecycle lifecycle) throws Exception {
    try {
      lifecycle.setUp(context);
    } finally {
      if (lifecycle.keepsState()) {
        job.keep(
            new KeptLifecycle(
                lifecycle,
                UserGroupInformation.getCurrentUser(),
                context.classLoader(),
                slotLoader));
        slotLoader = new SlotLoader();
      }
    }
  }

  private @Nullable KeptLifecycle keptLifecycle() {
    return context.attempt().isLifecycle() ? job.keptLifecycle() : null;
  }

  private void deletePagesAfterLastStep() {
    if (context.attempt().isLifecycle() && context.attempt().stage() != AttemptId.SETUP_STAGE) {
      try {
        job.deleteMaterializedPages();
      } catch (IOException e) {
        LOG.warn(
            "Cannot remove {}: {}", job.spec().environment().exchangeDirectory(), e.toString());
      }
    }
  }

  static void closeFileSystems(UserGroupInformation user) {
    try {
      FileSystem.closeAllForUGI(user);
    } catch (IOException e) {
      LOG.warn("Cannot close the file systems of {}: {}", user, e.toString());
    }
  }
}
