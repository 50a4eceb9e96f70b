package io.millrace.jobtracker;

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
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A running jobtracker. All methods are safe for many threads, and take effect in the order called.
 * Callbacks run on the jobtracker's one thread, so they must not call the {@link JobTracker}
 * methods, which wait for it.
 */
public final class JobTrackerService implements JobTracker, AutoCloseable {
  private final SchedulerThread thread;

  /** Starts one that keeps nothing on disk, for a driver's own jobs. */
  public JobTrackerService() {
    this(new SchedulerThread());
    thread.start();
  }

  private JobTrackerService(SchedulerThread thread) {
    this.thread = thread;
  }

  /**
   * Starts one that keeps a journal in this directory, and goes on with the jobs that it holds.
   *
   * @throws IOException if another jobtracker uses the directory, or the journal is damaged
   */
  public static JobTrackerService open(Path directory) throws IOException {
    SchedulerThread thread = new SchedulerThread();
    thread.startWithJournal(directory);
    return new JobTrackerService(thread);
  }

  /**
   * Adds a worker.
   *
   * @param commands must not block; if it throws, the worker counts as lost
   */
  public void register(Worker worker, Consumer<Command> commands) {
    thread.connect(worker, commands);
  }

  /** From now on a task takes any free slot. The counts of local attempts show the effect. */
  public void ignoreLocality() {
    thread.post(Scheduler::ignoreLocality);
  }

  /** Never blocks. Reports of a lost worker are ignored. */
  public void report(String workerId, Report report) {
    thread.post(scheduler -> scheduler.report(workerId, report));
  }

  /** The worker's attempts have ended and its pages are gone. It gets no further command. */
  public void workerLost(String workerId, String reason) {
    workerLost(workerId, reason, null);
  }

  /** The same for a worker that one of its attempts may have brought down, and is charged with. */
  public void workerLost(String workerId, String reason, Report.@Nullable Failed culprit) {
    thread.disconnect(workerId, reason, culprit);
  }

  /**
   * Gives a worker no new attempts, and lets it go once it runs none and no unfinished stage reads
   * its pages. From then on it counts as lost.
   *
   * @param onDrained must not block. Also runs if the worker is unknown or lost, or this has closed
   */
  public void drain(String workerId, Runnable onDrained) {
    thread.drain(workerId, onDrained);
  }

  /**
   * Fails a job, unless it is already stopping or its commit has begun. Either way the job no
   * longer waits for a worker to appear and run its abort.
   */
  public void fail(String job, String reason) {
    thread.post(scheduler -> scheduler.fail(job, reason));
  }

  /**
   * Runs an action, which must not block, once the job has ended or this service has closed. The
   * job need not have been submitted yet.
   */
  public void onEnd(String job, Runnable action) {
    thread.onEnd(job, action);
  }

  @Override
  public JobStatus submit(JobSpec job) throws IOException, InterruptedException {
    return thread.ask(scheduler -> scheduler.submit(job));
  }

  @Override
  public void extend(String job, Extension more) throws IOException, InterruptedException {
    tell(scheduler -> scheduler.extend(job, more));
  }

  @Override
  public @Nullable List<List<Payload>> awaitResults(String job, List<Integer> stages, Duration wait)
      throws IOException, InterruptedException {
    List<Integer> copy = List.copyOf(stages);
    CompletableFuture<@Nullable List<List<Payload>>> answer =
        thread.ask(scheduler -> scheduler.awaitResults(job, copy));
    try {
      List<List<Payload>> results =
          answer.get(TimeUnit.NANOSECONDS.convert(wait), TimeUnit.NANOSECONDS);
      thread.awaitFlush();
      return results;
    } catch (TimeoutException e) {
      return null;
    } catch (ExecutionException e) {
      throw SchedulerThread.failure(e);
    } finally {
      answer.complete(null);
    }
  }

  @Override
  public void release(String job, List<Integer> stages) throws IOException, InterruptedException {
    List<Integer> copy = List.copyOf(stages);
    tell(scheduler -> scheduler.release(job, copy));
  }

  @Override
  public void claim(String job, List<String> directories) throws IOException, InterruptedException {
    List<String> copy = List.copyOf(directories);
    tell(scheduler -> scheduler.claim(job, copy));
  }

  @Override
  public void seal(String job) throws IOException, InterruptedException {
    tell(scheduler -> scheduler.seal(job));
  }

  @Override
  public @Nullable JobStatus awaitEnd(String job, Duration wait)
      throws IOException, InterruptedException {
    CompletableFuture<JobStatus> ending = about(job, view -> thread.ending(job));
    if (ending == null) {
      return null;
    }
    try {
      return ending.get(TimeUnit.NANOSECONDS.convert(wait), TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      return about(job, JobView::status);
    } catch (ExecutionException e) {
      throw SchedulerThread.failure(e);
    }
  }

  @Override
  public List<JobStatus> jobs() throws IOException, InterruptedException {
    return thread.ask(Scheduler::jobs);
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
    return thread.ask(Scheduler::workers);
  }

  @Override
  public void kill(String job, String reason) throws IOException {
    thread.require(thread.post(scheduler -> scheduler.kill(job, reason)));
  }

  @Override
  public boolean kill(AttemptId attempt, boolean countAsFailure)
      throws IOException, InterruptedException {
    return thread.ask(scheduler -> scheduler.kill(attempt, countAsFailure));
  }

  /** Stops the thread. Live jobs stay in the journal, or without one fail and are not aborted. */
  @Override
  public void close() {
    thread.stop();
  }

  private <T> List<T> listAbout(String job, Function<JobView, List<T>> question)
      throws IOException, InterruptedException {
    List<T> answer = about(job, question);
    return answer == null ? List.of() : answer;
  }

  /** Null for an unknown job. */
  private <T> @Nullable T about(String job, Function<JobView, T> question)
      throws IOException, InterruptedException {
    Optional<T> answer =
        thread.ask(scheduler -> Optional.ofNullable(scheduler.job(job)).map(question));
    return answer.orElse(null);
  }

  private interface Order {
    void obey(Scheduler scheduler) throws IOException;
  }

  private void tell(Order order) throws IOException, InterruptedException {
    thread.ask(
        scheduler -> {
          order.obey(scheduler);
          return order;
        });
  }
}
