package io.millrace.mapreduce.workflow.fused;

import io.millrace.core.task.JobLifecycle;
import io.millrace.core.task.TaskContext;
import io.millrace.mapreduce.task.CommitterLifecycle;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Takes each job that writes its output through its own committer, earlier jobs first. */
public final class FusedLifecycle implements JobLifecycle {
  @Override
  public void setUp(TaskContext context) throws Exception {
    for (Half job : jobs(context)) {
      new FusedTask(context, job).run(new CommitterLifecycle()::setUp);
    }
  }

  @Override
  public void commit(TaskContext context) throws Exception {
    for (Half job : jobs(context)) {
      new FusedTask(context, job).run(new CommitterLifecycle()::commit);
    }
  }

  /** Jobs commit in order, so the last one answers for all. */
  @Override
  public boolean hasCommitted(TaskContext context) throws Exception {
    List<Half> jobs = jobs(context);
    AtomicBoolean committed = new AtomicBoolean(true);
    if (!jobs.isEmpty()) {
      new FusedTask(context, jobs.get(jobs.size() - 1))
          .run(own -> committed.set(new CommitterLifecycle().hasCommitted(own)));
    }
    return committed.get();
  }

  @Override
  public void abort(TaskContext context, boolean killed) throws Exception {
    Exception failure = null;
    for (Half job : jobs(context)) {
      try {
        new FusedTask(context, job).run(own -> new CommitterLifecycle().abort(own, killed));
      } catch (Exception e) {
        if (failure == null) {
          failure = e;
        } else {
          failure.addSuppressed(e);
        }
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  private static List<Half> jobs(TaskContext context) throws IOException {
    return Half.read(context.programPayload().open());
  }
}
