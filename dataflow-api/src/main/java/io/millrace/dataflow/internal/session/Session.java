package io.millrace.dataflow.internal.session;

import io.millrace.core.settings.Settings;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.codec.TypeTable;
import io.millrace.dataflow.internal.explain.PlanReport;
import io.millrace.dataflow.internal.plan.Held;
import io.millrace.dataflow.internal.plan.Node;
import io.millrace.dataflow.internal.run.Tally;
import io.millrace.hdfsio.local.FastLocalFileSystem;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** All that a dataflow keeps between actions. Those run one at a time, though they may nest. */
public final class Session {
  /** What an action does. */
  public interface Work<R> {
    R run(RunningAction action) throws IOException;
  }

  private final Configuration conf;
  private final TypeTable types;
  private final Map<String, Tally> tallies = new HashMap<>();
  private @Nullable GrowingJob job;
  private Held held = new Held();
  private @Nullable RunningAction innermost;
  private PlanReport lastRun = PlanReport.EMPTY;
  private int stages;
  private boolean closed;

  public Session(Configuration original) {
    conf = new Configuration(original);
    Settings.validate(conf);
    FastLocalFileSystem.install(conf);
    types = new TypeTable(conf.getClassLoader());
  }

  public Configuration configuration() {
    return conf;
  }

  public TypeTable types() {
    return types;
  }

  public synchronized void register(Tally tally) {
    tallies.put(tally.id(), tally);
  }

  public synchronized PlanReport lastRun() {
    return lastRun;
  }

  public synchronized <R> R run(Work<R> work) {
    return perform(work, false);
  }

  /** Plans an action from estimated sizes, and runs nothing. */
  public synchronized PlanReport explain(Work<?> work) {
    return perform(
        action -> {
          var unused = work.run(action);
          return action.report();
        },
        true);
  }

  private <R> R perform(Work<R> work, boolean pretending) {
    if (closed) {
      throw new IllegalStateException("This Dataflow has been closed");
    }
    RunningAction outer = innermost;
    RunningAction action = new RunningAction(this, outer, pretending);
    innermost = action;
    boolean succeeded = false;
    try {
      if (outer == null) {
        forgetEndedJob();
        held.drop(null);
      }
      R result = work.run(action);
      action.commit();
      succeeded = true;
      return result;
    } catch (IOException e) {
      throw new DataflowException(String.valueOf(e.getMessage()), e);
    } finally {
      innermost = outer;
      if (!succeeded) {
        action.abort();
      }
      if (outer == null && !pretending) {
        lastRun = action.report();
      }
    }
  }

  /** Caches go with their job, and are computed again when they are next used. */
  private void forgetEndedJob() throws IOException {
    if (job != null && job.hasEnded()) {
      job.close();
      job = null;
      held = new Held();
    }
  }

  public synchronized void uncache(Node node) {
    try {
      held.drop(node);
    } catch (IOException e) {
      throw new DataflowException(String.valueOf(e.getMessage()), e);
    }
  }

  public synchronized void close() {
    closed = true;
    try {
      if (job != null) {
        job.close();
      }
    } catch (IOException e) {
      throw new DataflowException(String.valueOf(e.getMessage()), e);
    } finally {
      job = null;
    }
  }

  GrowingJob job() throws IOException {
    if (job == null) {
      job = new GrowingJob(conf, types, tallies);
    }
    return job;
  }

  Held held() {
    return held;
  }

  int stageCount() {
    return stages;
  }

  int nextStage() {
    return stages++;
  }
}
