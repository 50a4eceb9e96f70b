package io.millrace.jobtracker;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.millrace.core.graph.Extension;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Payload;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.AttemptOutcome;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Counter;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.JobTracker;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.TaskStatus;
import io.millrace.core.tracker.Worker;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A running jobtracker. All methods are safe for many threads, and take effect in the order called.
 * Callbacks run on the jobtracker's one thread, so they must not call the {@link JobTracker}
 * methods, which wait for it.
 */
public final class JobTrackerService implements JobTracker, AutoCloseable {
  private static final String SHUT_DOWN = "The jobtracker was shut down";

  private final EventLoop loop = new EventLoop(this::wake, this::crashed);

  // Touched only on the loop's thread.
  private final Scheduler scheduler = new Scheduler(loop::now, new Delivery());
  private final Map<String, Consumer<Command>> connections = new HashMap<>();
  private final Map<String, CompletableFuture<JobStatus>> endings = new HashMap<>();

  public JobTrackerService() {
    loop.start();
  }

  /**
   * Adds a worker.
   *
   * @param commands must not block; if it throws, the worker counts as lost
   */
  public void register(Worker worker, Consumer<Command> commands) {
    loop.post(
        () -> {
          if (connections.putIfAbsent(worker.id(), commands) == null) {
            scheduler.register(worker);
          } else {
            logError("Ignored a second tasktracker with the id " + worker.id(), null);
          }
        });
  }

  /** From now on a task takes any free slot. The counts of local attempts show the effect. */
  public void ignoreLocality() {
    loop.post(scheduler::ignoreLocality);
  }

  /** Never blocks. Reports of a lost worker are ignored. */
  public void report(String workerId, Report report) {
    loop.post(() -> scheduler.report(workerId, report));
  }

  /** The worker's attempts have ended and its pages are gone. It gets no further command. */
  public void workerLost(String workerId, String reason) {
    workerLost(workerId, reason, null);
  }

  /** The same for a worker that one of its attempts may have brought down, and is charged with. */
  public void workerLost(String workerId, String reason, Report.@Nullable Failed culprit) {
    loop.post(
        () -> {
          connections.remove(workerId);
          scheduler.workerLost(workerId, reason, culprit);
        });
  }

  /**
   * Fails a job, unless it is already stopping or its commit has begun. Either way the job no
   * longer waits for a worker to appear and run its abort.
   */
  public void fail(String job, String reason) {
    loop.post(() -> scheduler.fail(job, reason));
  }

  /**
   * Runs an action, which must not block, once the job has ended or this service has closed. The
   * job need not have been submitted yet.
   */
  public void onEnd(String job, Runnable action) {
    if (!loop.post(() -> runAfter(ending(job), action))) {
      action.run();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The stage cannot fail.
  private static void runAfter(CompletableFuture<JobStatus> ending, Runnable action) {
    ending.whenComplete(
        (status, problem) -> {
          try {
            action.run();
          } catch (RuntimeException | Error e) {
            logError("An action at the end of a job failed", e);
          }
        });
  }

  @Override
  public JobStatus submit(JobSpec job) throws IOException, InterruptedException {
    return ask(() -> scheduler.submit(job));
  }

  @Override
  public void extend(String job, Extension more) throws IOException, InterruptedException {
    tell(() -> scheduler.extend(job, more));
  }

  @Override
  public @Nullable List<List<Payload>> awaitResults(String job, List<Integer> stages, Duration wait)
      throws IOException, InterruptedException {
    List<Integer> copy = List.copyOf(stages);
    CompletableFuture<@Nullable List<List<Payload>>> answer =
        ask(() -> scheduler.awaitResults(job, copy));
    try {
      return answer.get(TimeUnit.NANOSECONDS.convert(wait), TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      return null;
    } catch (ExecutionException e) {
      throw failure(e);
    } finally {
      answer.complete(null);
    }
  }

  @Override
  public void release(String job, List<Integer> stages) throws IOException, InterruptedException {
    List<Integer> copy = List.copyOf(stages);
    tell(() -> scheduler.release(job, copy));
  }

  @Override
  public void claim(String job, List<String> directories) throws IOException, InterruptedException {
    List<String> copy = List.copyOf(directories);
    tell(() -> scheduler.claim(job, copy));
  }

  @Override
  public void seal(String job) throws IOException, InterruptedException {
    tell(() -> scheduler.seal(job));
  }

  @Override
  public @Nullable JobStatus awaitEnd(String job, Duration wait)
      throws IOException, InterruptedException {
    CompletableFuture<JobStatus> ending = about(job, view -> ending(job));
    if (ending == null) {
      return null;
    }
    try {
      return ending.get(TimeUnit.NANOSECONDS.convert(wait), TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      return about(job, JobView::status);
    } catch (ExecutionException e) {
      throw failure(e);
    }
  }

  @Override
  public List<JobStatus> jobs() throws IOException, InterruptedException {
    return ask(scheduler::jobs);
  }

  @Override
  public List<Counter> counters(String job) throws IOException, InterruptedException {
    return listAbout(job, JobView::counters);
  }

  @Override
  public List<TaskStatus> tasks(String job, int stage) throws IOException, InterruptedException {
    return listAbout(job, view -> view.tasks(stage));
  }

  @Override
  public List<AttemptOutcome> outcomes(String job, int from, int limit)
      throws IOException, InterruptedException {
    return listAbout(job, view -> view.outcomes(from, limit));
  }

  @Override
  public List<Worker> workers() throws IOException, InterruptedException {
    return ask(scheduler::workers);
  }

  @Override
  public void kill(String job, String reason) throws IOException {
    post(() -> scheduler.kill(job, reason));
  }

  @Override
  public boolean kill(AttemptId attempt, boolean countAsFailure)
      throws IOException, InterruptedException {
    return ask(() -> scheduler.kill(attempt, countAsFailure));
  }

  /** Fails the jobs that are still live without aborting them, and stops the thread. */
  @Override
  public void close() {
    loop.stop(
        () -> {
          scheduler.abandonJobs(SHUT_DOWN);
          releaseWaiters(new IOException(SHUT_DOWN));
        });
  }

  private CompletableFuture<JobStatus> ending(String job) {
    JobView view = scheduler.job(job);
    JobStatus status = view == null ? null : view.status();
    return status != null && status.hasEnded()
        ? CompletableFuture.completedFuture(status)
        : endings.computeIfAbsent(job, id -> new CompletableFuture<>());
  }

  private <T> List<T> listAbout(String job, Function<JobView, List<T>> question)
      throws IOException, InterruptedException {
    List<T> answer = about(job, question);
    return answer == null ? List.of() : answer;
  }

  /** Null for an unknown job. */
  private <T> @Nullable T about(String job, Function<JobView, T> question)
      throws IOException, InterruptedException {
    Optional<T> answer = ask(() -> Optional.ofNullable(scheduler.job(job)).map(question));
    return answer.orElse(null);
  }

  private interface Question<T> {
    T answer() throws IOException;
  }

  private interface Order {
    void obey() throws IOException;
  }

  private void tell(Order order) throws IOException, InterruptedException {
    ask(
        () -> {
          order.obey();
          return order;
        });
  }

  private <T> T ask(Question<T> question) throws IOException, InterruptedException {
    CompletableFuture<T> answer = new CompletableFuture<>();
    post(
        () -> {
          try {
            answer.complete(question.answer());
          } catch (IOException refusal) {
            answer.completeExceptionally(refusal);
          } catch (RuntimeException | Error bug) {
            answer.completeExceptionally(new IOException(describeBug(bug), bug));
            throw bug;
          }
        });
    try {
      return answer.get();
    } catch (ExecutionException e) {
      throw failure(e);
    }
  }

  private void post(Runnable event) throws IOException {
    if (!loop.post(event)) {
      throw new IOException(SHUT_DOWN);
    }
  }

  private static IOException failure(ExecutionException e) {
    Throwable cause = requireNonNull(e.getCause());
    return new IOException(cause.getMessage(), cause);
  }

  private void wake() {
    scheduler.wake();
  }

  /** An event was left half done, so no live job can be trusted to end by itself. */
  private void crashed(Throwable bug) {
    logError("The jobtracker fails all its jobs", bug);
    try {
      scheduler.abandonJobs(describeBug(bug));
    } catch (RuntimeException | Error again) {
      logError("The jobtracker cannot go on", again);
      IOException cause = new IOException(describeBug(bug), bug);
      releaseWaiters(cause);
      loop.stop(() -> releaseWaiters(cause));
    }
  }

  private void releaseWaiters(IOException cause) {
    for (CompletableFuture<JobStatus> ending : endings.values()) {
      ending.completeExceptionally(cause);
    }
    endings.clear();
  }

  private static String describeBug(Throwable bug) {
    return "A bug in the jobtracker: " + Throwables.getStackTraceAsString(bug);
  }

  // The logger is looked up late, because setting up logging slows the start of every job.
  private static void logError(String message, @Nullable Throwable cause) {
    LoggerFactory.getLogger(JobTrackerService.class).error(message, cause);
  }

  private final class Delivery implements Effects {
    @Override
    public void send(String workerId, Command command) {
      Consumer<Command> connection = connections.get(workerId);
      try {
        if (connection != null) {
          connection.accept(command);
        }
      } catch (RuntimeException e) {
        connections.remove(workerId);
        workerLost(workerId, "It did not take a command: " + e);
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
  }
}
