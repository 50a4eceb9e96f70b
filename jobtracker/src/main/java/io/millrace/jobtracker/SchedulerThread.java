package io.millrace.jobtracker;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.Worker;
import io.millrace.jobtracker.journal.Journal;
import io.millrace.jobtracker.journal.JournalDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The thread around a {@link Scheduler}: carries calls in, and effects out past the journal. */
final class SchedulerThread implements Effects {
  private static final String SHUT_DOWN = "The jobtracker was shut down";

  interface Question<T> {
    T answer(Scheduler scheduler) throws IOException;
  }

  private final EventLoop loop = new EventLoop(this::wake, this::flush, this::crashed);
  private volatile IOException whyStopped = new IOException(SHUT_DOWN);

  // Once it has started, touched only on the loop's thread.
  private Scheduler scheduler = new Scheduler(loop::now, this);
  private @Nullable JournalDirectory directory;
  private @Nullable JournaledScheduler journaled;
  private boolean broken;
  private final Map<String, Consumer<Command>> connections = new HashMap<>();
  private final Map<String, CompletableFuture<JobStatus>> endings = new HashMap<>();
  private final Map<String, CompletableFuture<String>> drainings = new HashMap<>();
  private final List<CompletableFuture<?>> unanswered = new ArrayList<>();

  void start() {
    loop.start();
  }

  void startWithJournal(Path path) throws IOException {
    JournalDirectory opened = JournalDirectory.open(path);
    try {
      Journal journal =
          new Journal(opened, Journal.DEFAULT_SLACK, LoggerFactory.getLogger(Journal.class)::warn);
      journaled = new JournaledScheduler(journal, loop::now, this);
    } catch (IOException | RuntimeException e) {
      IOUtils.closeStream(opened);
      throw e;
    }
    directory = opened;
    scheduler = journaled.scheduler;
    start();
  }

  /** Never blocks. Returns false if the event will not run because the thread has stopped. */
  boolean post(Consumer<Scheduler> event) {
    return loop.post(() -> event.accept(scheduler));
  }

  /** Returns once the journal has what the answer rests on. */
  <T> T ask(Question<T> question) throws IOException, InterruptedException {
    CompletableFuture<T> answer = new CompletableFuture<>();
    require(post(scheduler -> answer(question, answer)));
    try {
      return answer.get();
    } catch (ExecutionException e) {
      throw failure(e);
    }
  }

  void require(boolean posted) throws IOException {
    if (!posted) {
      throw new IOException(whyStopped.getMessage(), whyStopped);
    }
  }

  /** Waits until the journal has all that has happened so far. */
  void awaitFlush() throws IOException, InterruptedException {
    if (journaled != null) {
      ask(scheduler -> true);
    }
  }

  static IOException failure(ExecutionException e) {
    Throwable cause = requireNonNull(e.getCause());
    return new IOException(cause.getMessage(), cause);
  }

  void connect(Worker worker, Consumer<Command> commands) {
    post(
        scheduler -> {
          if (connections.putIfAbsent(worker.id(), commands) == null) {
            scheduler.register(worker);
          } else {
            logError("Ignored a second tasktracker with the id " + worker.id(), null);
          }
        });
  }

  void disconnect(String workerId, String reason, Report.@Nullable Failed culprit) {
    post(
        scheduler -> {
          connections.remove(workerId);
          scheduler.workerLost(workerId, reason, culprit);
        });
  }

  void drain(String workerId, Runnable onDrained) {
    Consumer<Scheduler> event =
        scheduler -> {
          runAfter(drainings.computeIfAbsent(workerId, id -> new CompletableFuture<>()), onDrained);
          scheduler.drain(workerId);
        };
    if (!post(event)) {
      onDrained.run();
    }
  }

  void onEnd(String job, Runnable action) {
    if (!post(scheduler -> afterFlush(() -> runAfter(ending(job), action)))) {
      action.run();
    }
  }

  /** For the loop's own thread. */
  CompletableFuture<JobStatus> ending(String job) {
    JobView view = scheduler.job(job);
    JobStatus status = view == null ? null : view.status();
    return status != null && status.hasEnded()
        ? CompletableFuture.completedFuture(status)
        : endings.computeIfAbsent(job, id -> new CompletableFuture<>());
  }

  void stop() {
    loop.stop(
        () -> {
          if (journaled == null) {
            scheduler.abandonJobs(SHUT_DOWN);
          }
          flush();
          letGo();
        });
  }

  @Override
  public void send(String workerId, Command command) {
    Consumer<Command> connection = connections.get(workerId);
    try {
      if (connection != null) {
        connection.accept(command);
      }
    } catch (RuntimeException e) {
      connections.remove(workerId);
      disconnect(workerId, "It did not take a command: " + e, null);
    }
  }

  @Override
  public void wakeAt(long millis) {
    loop.setAlarm(millis);
  }

  @Override
  public void jobEnded(JobStatus status) {
    CompletableFuture<JobStatus> ending = endings.remove(status.id());
    if (ending != null) {
      ending.complete(status);
    }
  }

  @Override
  public void drained(String workerId) {
    CompletableFuture<String> draining = drainings.remove(workerId);
    if (draining != null) {
      draining.complete(workerId);
    }
  }

  private <T> void answer(Question<T> question, CompletableFuture<T> answer) {
    try {
      T value = question.answer(scheduler);
      unanswered.add(answer);
      afterFlush(() -> answer.complete(value));
    } catch (IOException refusal) {
      answer.completeExceptionally(refusal);
    } catch (RuntimeException | Error bug) {
      answer.completeExceptionally(new IOException(describeBug(bug), bug));
      throw bug;
    }
  }

  private void afterFlush(Runnable effect) {
    if (journaled == null) {
      effect.run();
    } else {
      journaled.afterFlush(effect);
    }
  }

  private void wake() {
    scheduler.wake();
  }

  private void flush() {
    try {
      if (journaled != null && !broken) {
        journaled.flush();
      }
    } catch (IOException | RuntimeException | Error e) {
      String file = requireNonNull(directory).name();
      giveUp("The jobtracker has stopped, since it cannot write " + file + ": " + e, e);
    }
    if (broken) {
      unanswered.forEach(answer -> answer.completeExceptionally(whyStopped));
    }
    unanswered.clear();
  }

  /** An event was left half done, so no live job can be trusted to end by itself. */
  private void crashed(Throwable bug) {
    logError("The jobtracker fails all its jobs", bug);
    try {
      scheduler.abandonJobs(describeBug(bug));
    } catch (RuntimeException | Error again) {
      giveUp(describeBug(bug), again);
    }
  }

  private void giveUp(String why, Throwable cause) {
    logError(why, cause);
    broken = true;
    whyStopped = new IOException(why, cause);
    letGo();
    loop.stop(this::letGo);
  }

  private void letGo() {
    endings.values().forEach(ending -> ending.completeExceptionally(whyStopped));
    endings.clear();
    drainings.values().forEach(draining -> draining.completeExceptionally(whyStopped));
    drainings.clear();
    scheduler.dismissWaits();
    if (directory != null) {
      IOUtils.closeStream(directory);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The stage cannot fail.
  private static void runAfter(CompletableFuture<?> event, Runnable action) {
    event.whenComplete(
        (result, problem) -> {
          try {
            action.run();
          } catch (RuntimeException | Error e) {
            logError("A callback of the jobtracker failed", e);
          }
        });
  }

  private static String describeBug(Throwable bug) {
    return "A bug in the jobtracker: " + Throwables.getStackTraceAsString(bug);
  }

  // The logger is looked up late, because setting up logging slows the start of every job.
  private static void logError(String message, @Nullable Throwable cause) {
    LoggerFactory.getLogger(JobTrackerService.class).error(message, cause);
  }
}
