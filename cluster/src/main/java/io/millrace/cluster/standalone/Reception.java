package io.millrace.cluster.standalone;

import io.millrace.cluster.JobIds;
import io.millrace.cluster.content.ContentStore;
import io.millrace.cluster.remote.Gateway;
import io.millrace.core.graph.Extension;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Payload;
import io.millrace.core.tracker.JobStatus;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hands each call of a client or tasktracker to the part of the daemon that deals with it. */
record Reception(
    Gateway.Facts facts,
    Roster roster,
    Racks racks,
    Submissions submissions,
    JobHistory history,
    ContentStore content,
    ClientLeases leases)
    implements Gateway {
  @Override
  public Capacity capacity() {
    return roster.capacity();
  }

  @Override
  public String newJobId() {
    return JobIds.next();
  }

  @Override
  public JobStatus submit(JobSpec job, long token) throws IOException, InterruptedException {
    return submissions.submit(job, token);
  }

  @Override
  public void extend(String job, Extension more) throws IOException, InterruptedException {
    submissions.extend(job, more);
  }

  @Override
  public List<String> renew(List<String> jobs) {
    return leases.renew(jobs);
  }

  @Override
  public @Nullable String userOf(String job) {
    JobHistory.Submission submission = history.find(job);
    return submission == null ? null : submission.user();
  }

  @Override
  public Payload configurationOf(String job) throws IOException {
    return history.configuration(job);
  }

  @Override
  public Payload readLog(String job, long offset) throws IOException {
    return history.readLog(job, offset);
  }

  @Override
  public void appendLog(String job, String worker, Payload text) throws IOException {
    history.appendLog(job, worker, text);
  }

  @Override
  public List<String> missingContent(List<String> digests) {
    return digests.stream().filter(digest -> !content.has(digest)).toList();
  }

  @Override
  public boolean writeContent(String digest, long offset, Payload piece)
      throws IOException, InterruptedException {
    return content.write(digest, offset, piece);
  }

  @Override
  public Payload readContent(String digest, long offset) throws IOException {
    return content.read(digest, offset);
  }

  @Override
  public String rackOf(String host) {
    return racks.mapped(host);
  }

  @Override
  public void drain(String worker) {
    roster.drain(worker);
  }

  @Override
  public void leave(String worker) {
    roster.control.drop(worker, "it was told to exit");
  }
}
