package io.millrace.mapreduce.workflow;

import com.google.common.util.concurrent.Uninterruptibles;
import io.millrace.core.graph.Isolation;
import io.millrace.mapreduce.client.StagedJob;
import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.security.UserGroupInformation;

/** Starts each piece of a plan as soon as the jobs that it waits for have completed. */
final class WorkflowRun {
  private final Plan plan;
  private final boolean verbose;
  private final Map<WorkflowJob, Counters> completed = new HashMap<>();
  private final List<String> failures = new ArrayList<>();

  WorkflowRun(Plan plan, boolean verbose) {
    this.plan = plan;
    this.verbose = verbose;
  }

  WorkflowResult run() throws IOException, InterruptedException {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      runAll(new ExecutorCompletionService<>(threads));
    } catch (ExecutionException e) {
      throw new IOException("The workflow broke off: " + e.getCause(), e.getCause());
    } finally {
      threads.shutdownNow();
      Uninterruptibles.awaitTerminationUninterruptibly(threads);
    }
    return new WorkflowResult(plan.jobs, completed, failures);
  }

  private void runAll(CompletionService<PieceRun> runs)
      throws IOException, InterruptedException, ExecutionException {
    UserGroupInformation user = UserGroupInformation.getCurrentUser();
    List<List<WorkflowJob>> waiting = new ArrayList<>(plan.pieces);
    int limit = sharesDriversStatics() ? 1 : Integer.MAX_VALUE;
    int running = 0;
    while (true) {
      for (var pieces = waiting.iterator(); pieces.hasNext() && running < limit; ) {
        List<WorkflowJob> piece = pieces.next();
        if (completed.keySet().containsAll(Plan.producersOf(piece))) {
          pieces.remove();
          PrivilegedExceptionAction<PieceRun> run = new PieceRun(piece, verbose)::call;
          var unused = runs.submit(() -> user.doAs(run));
          running++;
        }
      }
      if (running-- == 0) {
        return;
      }
      PieceRun ended = runs.take().get();
      completed.putAll(ended.completed);
      if (ended.failure != null) {
        failures.add(ended.failure);
      }
    }
  }

  /** Such jobs take turns, as their tasks do. */
  private boolean sharesDriversStatics() throws IOException {
    for (WorkflowJob job : plan.jobs) {
      boolean hasStatics =
          job.mapCode == null
              || job.reduceCode == null
              || job.code().stream().anyMatch(code -> !code.mutableStatics().isEmpty());
      if (hasStatics && StagedJob.isolationOf(job.conf) == Isolation.SHARED) {
        return true;
      }
    }
    return false;
  }
}
