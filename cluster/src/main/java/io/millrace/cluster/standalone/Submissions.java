package io.millrace.cluster.standalone;

import io.millrace.cluster.content.Content;
import io.millrace.cluster.content.ContentStore;
import io.millrace.cluster.standalone.JobHistory.Submission;
import io.millrace.core.graph.Environment;
import io.millrace.core.graph.Extension;
import io.millrace.core.graph.Isolation;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Output;
import io.millrace.core.graph.StageGraph;
import io.millrace.core.tracker.JobStatus;
import io.millrace.jobtracker.JobTrackerService;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes each job in once, fits it to the cluster, and keeps what it needs until it ends. */
final class Submissions {
  private static final Logger LOG = LoggerFactory.getLogger(Submissions.class);

  private final JobTrackerService scheduler;
  private final JobHistory history;
  private final ContentStore content;
  private final ClientLeases leases;
  private final Racks racks;
  private final Executor chores;

  Submissions(
      JobTrackerService scheduler,
      JobHistory history,
      ContentStore content,
      ClientLeases leases,
      Racks racks,
      Executor chores) {
    this.scheduler = scheduler;
    this.history = history;
    this.content = content;
    this.leases = leases;
    this.racks = racks;
    this.chores = chores;
  }

  /** After a restart, attends again to the jobs that the scheduler has taken up. */
  void adoptLiveJobs() throws IOException, InterruptedException {
    for (Submission job : history.all()) {
      JobStatus status = scheduler.awaitEnd(job.id(), Duration.ZERO);
      if (status == null || status.hasEnded()) {
        history.ended(job.id());
      } else {
        content.pin(job.digests());
        attend(job);
      }
    }
  }

  synchronized JobStatus submit(JobSpec job, long token) throws IOException, InterruptedException {
    Submission earlier = history.find(job.id());
    if (earlier != null && earlier.token() != token) {
      throw new IOException("The job id " + job.id() + " is taken");
    }
    JobStatus repeated = earlier == null ? null : scheduler.awaitEnd(job.id(), Duration.ZERO);
    if (repeated != null) {
      return repeated;
    }
    Environment environment = job.environment();
    boolean inProcesses = environment.isolation() == Isolation.PROCESS;
    Submission submission =
        new Submission(
            job.id(),
            token,
            environment.user(),
            job.growing(),
            inProcesses,
            Content.digests(environment));
    content.pin(submission.digests());
    try {
      checkContent(environment);
      history.add(submission, environment.configuration());
      Extension fitted = fit(job.graph().asExtension(), inProcesses);
      JobStatus status =
          scheduler.submit(
              job.with(
                  new StageGraph(fitted.stages(), fitted.outputs(), fitted.edges()),
                  environment.withIsolation(
                      inProcesses ? Isolation.CHILD_PROCESS : Isolation.LOADER)));
      attend(submission);
      LOG.info("Job {} was submitted by {}", job.id(), submission.user());
      return status;
    } catch (IOException | RuntimeException e) {
      content.unpin(submission.digests());
      history.remove(job.id());
      throw e;
    }
  }

  void extend(String job, Extension more) throws IOException, InterruptedException {
    Submission submission = history.find(job);
    scheduler.extend(job, fit(more, submission != null && submission.inProcesses()));
  }

  /** A tasktracker's child processes come and go, so their pages must lie in files. */
  private Extension fit(Extension more, boolean inProcesses) {
    List<Output> outputs = inProcesses ? Output.materialized(more.outputs()) : more.outputs();
    return new Extension(more.firstStage(), racks.addTo(more.stages()), outputs, more.edges());
  }

  private void checkContent(Environment environment) throws IOException {
    for (Content file : Content.of(environment)) {
      if (!content.has(file.digest())) {
        throw new IOException("The jobtracker does not have " + file.name() + ". Submit again");
      }
    }
  }

  private void attend(Submission job) {
    if (job.growing()) {
      leases.grant(job.id());
    }
    scheduler.onEnd(job.id(), () -> chores.execute(() -> ended(job)));
  }

  private void ended(Submission job) {
    leases.end(job.id());
    try {
      // Also reached when the scheduler closes, and then its successor needs the content.
      JobStatus end = scheduler.awaitEnd(job.id(), Duration.ZERO);
      LOG.info("Job {} has ended: {}", job.id(), end == null ? "unknown" : end.state());
      content.unpin(job.digests());
      history.ended(job.id());
    } catch (IOException | InterruptedException e) {
      LOG.debug("Cannot tidy up after {}", job.id(), e);
    }
  }
}
