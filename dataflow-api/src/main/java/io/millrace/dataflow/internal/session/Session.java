package io.millrace.dataflow.internal.session;

import io.millrace.core.settings.Settings;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.codec.TypeTable;
import io.millrace.dataflow.internal.explain.PlanReport;
import io.millrace.dataflow.internal.plan.Held;
import io.millrace.dataflow.internal.plan.Node;
import io.millrace.dataflow.internal.plan.Site;
import io.millrace.dataflow.internal.run.RunningTask;
import io.millrace.dataflow.internal.run.Tally;
import io.millrace.hdfsio.local.FastLocalFileSystem;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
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
  private final Map<String, Tally> tallies = new ConcurrentHashMap<>();
  private @Nullable GrowingJob job;
  private Held held = new Held();
  private @Nullable RunningAction innermost;
  private volatile PlanReport lastRun = PlanReport.EMPTY;
  private volatile @Nullable String firstSource;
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

  /** The first source tells a job from others, unless the user has named it. */
  public void noteSource(String description) {
    if (firstSource == null) {
      firstSource = description;
    }
  }

  public void register(Tally tally) {
    tallies.put(tally.id(), tally);
  }

  public PlanReport lastRun() {
    return lastRun;
  }

  public <R> R run(Work<R> work) {
    checkInDriver();
    return perform(work, false);
  }

  /** Plans an action from estimated sizes, and runs nothing. */
  public PlanReport explain(Work<?> work) {
    checkInDriver();
    return perform(
        action -> {
          var unused = work.run(action);
          return action.report();
        },
        true);
  }

  /** A function can reach a dataset through a static field, and would wait for its own action. */
  private static void checkInDriver() {
    if (RunningTask.isCurrent()) {
      throw new DataflowException(
          Site.here()
              + " is called in an operator's function, but only the driver can run it."
              + " Use mapWith, a join or Dataflow.broadcast");
    }
  }

  private synchronized <R> R perform(Work<R> work, boolean pretending) {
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
    } catch (DataflowException e) {
      // Where the planner happened to be waiting says nothing to the user.
      e.setStackTrace(
          Arrays.stream(e.getStackTrace())
              .filter(frame -> !frame.getClassName().startsWith(Erased.class.getPackageName()))
              .toArray(StackTraceElement[]::new));
      throw e;
    } catch (IOException e) {
      throw new DataflowException(String.valueOf(e.getMessage()), e);
    } finally {
      innermost = outer;
      if (!succeeded) {
        despiteInterrupt(action::abort);
      }
      if (outer == null) {
        held.recount();
      }
      if (outer == null && !pretending) {
        lastRun = action.report();
      }
    }
  }

  /**
   * A pending interrupt would stop a clean-up at its first wait. It is still pending afterwards.
   */
  private static void despiteInterrupt(Runnable cleanUp) {
    boolean interrupted = Thread.interrupted();
    try {
      cleanUp.run();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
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

  public void uncache(Node node) {
    checkInDriver();
    despiteInterrupt(() -> drop(node));
  }

  private synchronized void drop(Node node) {
    try {
      held.drop(node);
    } catch (IOException e) {
      throw new DataflowException(String.valueOf(e.getMessage()), e);
    }
  }

  public void close() {
    checkInDriver();
    despiteInterrupt(this::end);
  }

  private synchronized void end() {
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
      job =
          new GrowingJob(
              firstSource == null ? "dataflow" : "dataflow over " + firstSource,
              conf,
              types,
              tallies);
    }
    return job;
  }

  Held held() {
    return held;
  }
}
