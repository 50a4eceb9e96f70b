package io.millrace.dataflow.internal.session;

import io.millrace.cluster.Cluster;
import io.millrace.core.graph.Extension;
import io.millrace.core.graph.FailurePolicy;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Output;
import io.millrace.core.graph.Payload;
import io.millrace.core.graph.Program;
import io.millrace.core.graph.Stage;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.JobTracker;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.codec.TypeTable;
import io.millrace.dataflow.internal.io.Writing;
import io.millrace.dataflow.internal.plan.Draft;
import io.millrace.dataflow.internal.plan.Launched;
import io.millrace.dataflow.internal.run.Cleanup;
import io.millrace.dataflow.internal.run.Tally;
import io.millrace.dataflow.internal.ship.Cargo;
import io.millrace.dataflow.internal.ship.JobDepot;
import io.millrace.dataflow.internal.ship.Parcel;
import io.millrace.dataflow.internal.ship.Shipping;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** The scheduler's job behind a dataflow. It gains a stage whenever the planner has settled one. */
final class GrowingJob {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final String id;
  private final Configuration conf;
  private final TypeTable types;
  private final Map<String, Tally> tallies;
  private final Cluster cluster;
  private final JobTracker tracker;
  private final JobDepot depot;
  private final FailurePolicy policy;
  private final Map<Cargo, Cargo> sent = new WeakHashMap<>();
  private final List<StartedStage> unfinished = new ArrayList<>();
  private int stages;
  private int outputs;
  private int edges;
  private boolean ended;

  /** Whether an order was interrupted, so that the jobtracker may or may not have obeyed it. */
  private boolean inDoubt;

  private interface Call<R> {
    R make() throws IOException, InterruptedException;
  }

  GrowingJob(String name, Configuration conf, TypeTable types, Map<String, Tally> tallies)
      throws IOException {
    this.conf = conf;
    this.types = types;
    this.tallies = tallies;
    cluster = Cluster.of(conf);
    tracker = cluster.jobTracker();
    id = cluster.newJobId();
    policy =
        new FailurePolicy(
            conf.getInt(MRJobConfig.MAP_MAX_ATTEMPTS, FailurePolicy.DEFAULT.maxAttempts()),
            0,
            conf.getLong(MRJobConfig.TASK_TIMEOUT, FailurePolicy.DEFAULT.timeoutMillis()),
            conf.getBoolean(MRJobConfig.MAP_SPECULATIVE, true));
    JobSpec spec = JobDescription.of(id, name, conf, cluster);
    depot = new JobDepot(spec.environment().exchangeDirectory(), conf);
    try {
      var unused = cluster.submit(spec, conf);
    } catch (InterruptedException e) {
      tell(() -> tracker.kill(id, "The driver was interrupted"));
      throw interrupted();
    }
  }

  static String uniqueName() {
    return System.currentTimeMillis()
        + "_"
        + Long.toHexString(ThreadLocalRandom.current().nextLong());
  }

  Parcel.Depot depot() {
    return depot;
  }

  Launched launch(Draft draft) throws IOException {
    // Encoding waits for the stage's inputs, whose tasks tell which classes they have stored.
    StageEncoding encoding = new StageEncoding(draft, stages, edges, this::send);
    String name = "[" + String.join(", ", draft.note().operators()) + "]";
    Stage stage =
        new Stage(name, encoding.program(outputs, types.names()), encoding.tasks(), policy);
    List<Output> output =
        draft.partitions() == 0
            ? List.of()
            : List.of(new Output(stages, draft.partitions(), draft.storage()));
    Extension extension = new Extension(stages, List.of(stage), output, encoding.edges());
    tell(() -> tracker.extend(id, extension));
    StartedStage started = new StartedStage(this, draft, stages++, outputs);
    outputs += output.size();
    edges += encoding.edges().size();
    unfinished.add(started);
    return started;
  }

  /** Adds a stage with no tasks. Until it is released, the job's abort also aborts the write. */
  int guard(Writing<?> writing) throws IOException {
    Program program = Program.of(Cleanup.class, Shipping.pack(writing));
    Stage stage = new Stage("Clean-up of a write", program, List.of(), policy);
    tell(() -> tracker.extend(id, new Extension(stages, List.of(stage), List.of(), List.of())));
    return stages++;
  }

  void release(List<Integer> indexes) throws IOException {
    if (!ended && !indexes.isEmpty()) {
      tell(() -> tracker.release(id, List.copyOf(indexes)));
    }
  }

  private Cargo send(Cargo cargo) throws IOException {
    Cargo arrived = sent.get(cargo);
    if (arrived == null) {
      arrived = cargo.sendTo(depot);
      sent.put(cargo, arrived);
    }
    return arrived;
  }

  void claim(List<String> directories) throws IOException {
    if (!ended) {
      tell(() -> cluster.claim(id, directories, conf));
    }
  }

  /** Takes the stages' results at one moment, so that they stem from one version of their input. */
  void awaitTogether(List<Launched> wanted) throws IOException {
    List<StartedStage> waiting = new ArrayList<>(unfinished);
    waiting.retainAll(wanted);
    if (waiting.isEmpty()) {
      return;
    }
    List<Integer> indexes = new ArrayList<>();
    for (StartedStage stage : waiting) {
      indexes.add(stage.index());
    }
    List<List<Payload>> results = null;
    while (results == null) {
      results =
          call(() -> Optional.ofNullable(tracker.awaitResults(id, indexes, PATIENCE))).orElse(null);
      if (results == null) {
        checkRunning();
      }
    }
    for (int i = 0; i < waiting.size(); i++) {
      waiting.get(i).finish(results.get(i), types, tallies, conf.getClassLoader());
    }
  }

  void finished(StartedStage stage) {
    unfinished.remove(stage);
  }

  boolean isKnownToHaveEnded() {
    return ended;
  }

  boolean hasEnded() throws IOException {
    ended = ended || status(Duration.ZERO).hasEnded();
    return ended;
  }

  /** After a failure in the driver, tasks must not go on writing what it is about to remove. */
  void stopUnlessIdle() throws IOException {
    if (!ended && (inDoubt || !unfinished.isEmpty())) {
      tell(() -> tracker.kill(id, "An action has failed in the driver"));
      awaitEnd();
    }
  }

  void close() throws IOException {
    depot.close();
    if (!hasEnded()) {
      tell(() -> tracker.seal(id));
      awaitEnd();
    }
  }

  private void awaitEnd() throws IOException {
    while (!ended) {
      ended = status(PATIENCE).hasEnded();
    }
  }

  private JobStatus status(Duration wait) throws IOException {
    return call(() -> Optional.ofNullable(tracker.awaitEnd(id, wait)))
        .orElseThrow(() -> new IOException("The jobtracker no longer knows " + id));
  }

  private void checkRunning() throws IOException {
    JobStatus status = status(Duration.ZERO);
    if (status.hasEnded()) {
      ended = true;
      for (StartedStage stage : unfinished) {
        String cause = FailureText.of(stage.note(), call(() -> tracker.tasks(id, stage.index())));
        if (cause != null) {
          throw new DataflowException(cause);
        }
      }
      throw new DataflowException(status.failure());
    }
  }

  private interface Order {
    void give() throws IOException, InterruptedException;
  }

  private void tell(Order order) throws IOException {
    try {
      order.give();
    } catch (InterruptedException e) {
      inDoubt = true;
      throw interrupted();
    } catch (IOException e) {
      checkRunning();
      throw e;
    }
  }

  private static <R> R call(Call<R> call) throws IOException {
    try {
      return call.make();
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  private static IOException interrupted() {
    Thread.currentThread().interrupt();
    return new InterruptedIOException("The driver's thread was interrupted");
  }
}
