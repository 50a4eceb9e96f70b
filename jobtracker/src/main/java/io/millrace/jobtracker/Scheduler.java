package io.millrace.jobtracker;

import static com.google.common.base.Preconditions.checkState;

import io.millrace.core.graph.Extension;
import io.millrace.core.graph.Isolation;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Payload;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.Worker;
import io.millrace.jobtracker.journal.Contents;
import io.millrace.jobtracker.journal.Entry;
import io.millrace.jobtracker.journal.StoredJob;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The jobtracker's state machine: one method an event, for one thread. The work of an event grows
 * with the jobs and stages that have work, and with the tasks it changes, but not with the others.
 */
final class Scheduler {
  private final Surroundings world;
  private final Map<String, LiveWorker> workers = new LinkedHashMap<>();
  private final Set<LiveWorker> draining = new LinkedHashSet<>();
  private final WorkerPool sharedPool;
  private final Map<String, WorkerPool> dedicatedPools = new LinkedHashMap<>();
  private final Map<String, Job> liveJobs = new LinkedHashMap<>();
  private final JobArchive archive = new JobArchive();

  Scheduler(LongSupplier clock, Effects effects) {
    this(clock, effects, new Ledger(false));
  }

  Scheduler(LongSupplier clock, Effects effects, Ledger ledger) {
    world = new Surroundings(clock, effects, ledger);
    sharedPool = new WorkerPool(world, true);
  }

  /** Takes up an earlier jobtracker's jobs, before any other event. */
  void restore(Contents journal) {
    journal.endedJobs().forEach(archive::restore);
    for (StoredJob stored : journal.liveJobs()) {
      admit(SavedJobs.restore(stored, poolFor(stored.submitted().spec())));
    }
  }

  /** All that {@link #restore} needs. */
  List<Entry> entries() {
    List<Entry> entries = archive.entries();
    liveJobs.values().forEach(job -> entries.addAll(SavedJobs.entriesOf(job)));
    return entries;
  }

  JobStatus submit(JobSpec spec) throws IOException {
    checkAdmissible(spec);
    Job job = new Job(spec, poolFor(spec), world.now());
    world.ledger().submitted(job);
    job.graph.stages.add(spec.graph().asExtension());
    admit(job);
    return job.status();
  }

  private void admit(Job job) {
    liveJobs.put(job.spec.id(), job);
    job.pool.add(job);
    proceed(job);
  }

  private void checkAdmissible(JobSpec spec) throws IOException {
    if (job(spec.id()) != null) {
      throw new IOException("The job id " + spec.id() + " is taken");
    }
    if (spec.maxRunningAttempts() < 1) {
      throw new IOException(
          "Job "
              + spec.id()
              + " cannot run with "
              + spec.maxRunningAttempts()
              + " attempts at once");
    }
    checkUnclaimed(spec.id(), spec.outputs());
  }

  private void checkUnclaimed(String jobId, List<String> outputs) throws IOException {
    for (Job other : liveJobs.values()) {
      for (String output : outputs) {
        if (other.outputs.contains(output) && !other.spec.id().equals(jobId)) {
          throw new IOException(
              "Output directory " + output + " is being written by job " + other.spec.id());
        }
      }
    }
  }

  void extend(String jobId, Extension more) throws IOException {
    change(jobId, job -> job.growth.extend(more));
  }

  /** The answer is null if the job ends first. Whoever stops waiting completes it. */
  CompletableFuture<@Nullable List<List<Payload>>> awaitResults(String jobId, List<Integer> stages)
      throws IOException {
    CompletableFuture<@Nullable List<List<Payload>>> answer = new CompletableFuture<>();
    Job live = liveJobs.get(jobId);
    if (live == null) {
      answer.complete(null);
    } else if (live.isEnding()) {
      live.growth.awaitEnd(answer);
    } else {
      ask(jobId, job -> job.growth.await(stages, answer));
    }
    return answer;
  }

  void release(String jobId, List<Integer> stages) throws IOException {
    change(jobId, job -> job.growth.release(stages));
  }

  void claim(String jobId, List<String> directories) throws IOException {
    change(
        jobId,
        job -> {
          checkUnclaimed(jobId, directories);
          job.outputs = directories;
        });
  }

  void seal(String jobId) throws IOException {
    change(jobId, job -> job.growth.seal());
  }

  private interface Change {
    void apply(Job job) throws IOException;
  }

  private void change(String jobId, Change change) throws IOException {
    ask(
        jobId,
        job -> {
          change.apply(job);
          world.ledger().changed(job);
        });
  }

  /** Ignores a job that is ending, since its client learns of that when it next waits. */
  private void ask(String jobId, Change change) throws IOException {
    Job job = liveJobs.get(jobId);
    if (job(jobId) == null) {
      throw new IOException("There is no job " + jobId);
    } else if (job != null && !job.spec.growing()) {
      throw new IOException("Job " + jobId + " was not submitted as a growing job");
    } else if (job != null && !job.isEnding()) {
      change.apply(job);
      proceed(job);
    }
  }

  void register(Worker description) {
    checkState(!workers.containsKey(description.id()), "%s registered twice", description.id());
    LiveWorker worker = new LiveWorker(description, poolOf(description.dedicatedJob()));
    workers.put(description.id(), worker);
    worker.pool.add(worker);
    FairShare.fillSlots(worker.pool);
  }

  void drain(String workerId) {
    LiveWorker worker = workers.get(workerId);
    if (worker == null) {
      world.effects().drained(workerId);
    } else {
      worker.drain();
      draining.add(worker);
      FairShare.fillSlots(worker.pool);
      dismissDrained();
    }
  }

  private void dismissDrained() {
    for (LiveWorker worker : draining.isEmpty() ? List.<LiveWorker>of() : List.copyOf(draining)) {
      if (!worker.isNeeded()) {
        workerLost(worker.id(), "it was drained");
      }
    }
  }

  void workerLost(String workerId, String reason) {
    workerLost(workerId, reason, null);
  }

  void workerLost(String workerId, String reason, Report.@Nullable Failed culprit) {
    LiveWorker worker = workers.remove(workerId);
    if (worker == null) {
      return;
    }
    worker.markLost();
    if (draining.remove(worker)) {
      world.effects().drained(workerId);
    }
    Attempt failed = culprit == null ? null : worker.attempt(culprit.attempt());
    if (culprit != null && failed != null) {
      failed.job.attemptEnded(failed, culprit);
    }
    String cause = "Tasktracker " + workerId + " on " + worker.host() + " was lost: " + reason;
    for (Job job : worker.openJobs()) {
      job.workerLost(worker, cause);
    }
    for (Job job : new ArrayList<>(worker.pool.jobs())) {
      advance(job);
    }
    FairShare.fillSlots(worker.pool);
    forgetIdlePool(worker.description.dedicatedJob());

    dismissDrained();
  }

  /** Ignores what comes from a lost worker, or concerns an attempt that the worker does not run. */
  void report(String workerId, Report report) {
    LiveWorker worker = workers.get(workerId);
    if (worker == null) {
      return;
    }
    if (report instanceof Report.Progress progress) {
      Attempt attempt = worker.attempt(progress.attempt());
      if (attempt != null) {
        attempt.progress = progress;
      }
    } else if (report instanceof Report.Ended ended) {
      Attempt attempt = worker.attempt(ended.attempt());
      if (attempt != null) {
        attempt.job.attemptEnded(attempt, ended);
        proceed(attempt.job);
      }
    } else if (report instanceof Report.CommitRequested request) {
      Attempt attempt = worker.attempt(request.attempt());
      if (attempt != null) {
        attempt.job.commitRequested(attempt, request.replaceable());
        proceed(attempt.job);
      }
    } else {
      Job job = worker.closed(((Report.JobClosed) report).job());
      if (job != null) {
        job.footprint.leave(worker);
        advance(job);
      }
    }
  }

  void ignoreLocality() {
    sharedPool.placesNearInput = false;
  }

  void wake() {
    FairShare.fillSlots(sharedPool);
    for (WorkerPool pool : dedicatedPools.values()) {
      FairShare.fillSlots(pool);
    }
  }

  void kill(String jobId, String reason) {
    Job job = liveJobs.get(jobId);
    if (job != null) {
      job.kill(reason);
      proceed(job);
    }
  }

  boolean kill(AttemptId attempt, boolean countAsFailure) {
    Job job = liveJobs.get(attempt.job());
    if (job == null || !job.kill(attempt, countAsFailure)) {
      return false;
    }
    proceed(job);
    return true;
  }

  void fail(String jobId, String reason) {
    Job job = liveJobs.get(jobId);
    if (job != null) {
      job.failFromOutside(reason);
      proceed(job);
    }
  }

  /** Ends every live job at once, for when reports will not come or the state is in doubt. */
  void abandonJobs(String reason) {
    for (Job job : new ArrayList<>(liveJobs.values())) {
      job.abandon(reason);
      retire(job);
    }
  }

  /** Lets go of the clients that wait for results, who will ask a successor. */
  void dismissWaits() {
    liveJobs.values().forEach(job -> job.growth.dismissWaits());
  }

  @Nullable JobView job(String id) {
    Job live = liveJobs.get(id);
    return live != null ? live : archive.get(id);
  }

  List<JobStatus> jobs() {
    List<JobStatus> all = archive.statuses();
    for (Job job : liveJobs.values()) {
      all.add(job.status());
    }
    return all;
  }

  List<Worker> workers() {
    List<Worker> all = new ArrayList<>();
    for (LiveWorker worker : workers.values()) {
      all.add(worker.description);
    }
    return all;
  }

  private void proceed(Job job) {
    advance(job);
    FairShare.fillSlots(job.pool);
    dismissDrained();
  }

  private void advance(Job job) {
    job.advance();
    if (job.hasEnded() && liveJobs.get(job.spec.id()) == job) {
      retire(job);
    }
  }

  private void retire(Job job) {
    archive.add(job);
    world.ledger().ended(job);
    liveJobs.remove(job.spec.id());
    job.pool.remove(job);
    forgetIdlePool(job.spec.id());
    world.effects().jobEnded(job.status());
  }

  private WorkerPool poolFor(JobSpec job) {
    return poolOf(job.environment().isolation() == Isolation.PROCESS ? job.id() : null);
  }

  private WorkerPool poolOf(@Nullable String dedicatedJob) {
    return dedicatedJob == null
        ? sharedPool
        : dedicatedPools.computeIfAbsent(dedicatedJob, job -> new WorkerPool(world, false));
  }

  private void forgetIdlePool(@Nullable String dedicatedJob) {
    WorkerPool pool = dedicatedPools.get(dedicatedJob);
    if (pool != null && !pool.hasWorkers() && pool.jobs().isEmpty()) {
      dedicatedPools.remove(dedicatedJob);
    }
  }
}
