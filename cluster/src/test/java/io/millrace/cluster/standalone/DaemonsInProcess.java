package io.millrace.cluster.standalone;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cluster.ExchangeLocation;
import io.millrace.cluster.remote.RemoteCluster;
import io.millrace.cluster.wire.Daemons;
import io.millrace.cluster.worker.TaskTrackerDaemon;
import io.millrace.core.graph.Environment;
import io.millrace.core.graph.FailurePolicy;
import io.millrace.core.graph.Isolation;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Payload;
import io.millrace.core.graph.Program;
import io.millrace.core.graph.Stage;
import io.millrace.core.graph.StageGraph;
import io.millrace.core.graph.TaskInput;
import io.millrace.core.task.JobLifecycle;
import io.millrace.core.task.TaskContext;
import io.millrace.core.task.TaskProgram;
import io.millrace.core.tracker.Counter;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.JobTracker;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.conf.Configuration;
import org.junit.rules.TemporaryFolder;

/** A rule with real daemons on loopback, in this process, for jobs whose stages are lambdas. */
public final class DaemonsInProcess extends TemporaryFolder {
  private static final List<TaskProgram> SCRIPTS = new CopyOnWriteArrayList<>();

  final Configuration conf = new Configuration();
  private final List<TaskTrackerDaemon> workers = new ArrayList<>();
  private JobTrackerDaemon jobTracker;

  @Override
  protected void before() throws Throwable {
    super.before();
    conf.set("millrace.home", newFolder("home").toString());
    conf.set("mapreduce.cluster.local.dir", newFolder("local").toString());
    conf.set("millrace.jobtracker", "127.0.0.1:0");
    conf.set("millrace.memory", "16m");
    conf.setInt("millrace.slots", 1);
  }

  @Override
  protected void after() {
    if (jobTracker != null) {
      jobTracker.close();
    }
    workers.forEach(TaskTrackerDaemon::close);
    SCRIPTS.clear();
    super.after();
  }

  /** After the first time, on the same port. */
  void startJobTracker() throws Exception {
    jobTracker = JobTrackerDaemon.start(conf);
    conf.set("millrace.jobtracker", jobTracker.address());
  }

  void stopJobTracker() {
    jobTracker.close();
  }

  /** Returns once it has joined. */
  TaskTrackerDaemon startWorker(String host) throws Exception {
    Configuration own = new Configuration(conf);
    own.set("millrace.host", host);
    TaskTrackerDaemon worker = new TaskTrackerDaemon(own);
    workers.add(worker);
    int before = tracker().workers().size();
    FutureTask<Void> serving =
        new FutureTask<>(
            () -> {
              worker.serve();
              return null;
            });
    Daemons.start("test worker", serving);
    while (tracker().workers().size() == before) {
      assertThat(serving).isNotDone();
    }
    return worker;
  }

  RemoteCluster cluster() {
    return RemoteCluster.at(conf);
  }

  JobTracker tracker() {
    return cluster().jobTracker();
  }

  static Stage stage(int tasks, TaskProgram script) {
    return stage(Collections.nCopies(tasks, TaskInput.NONE), script);
  }

  static Stage stage(List<TaskInput> tasks, TaskProgram script) {
    SCRIPTS.add(script);
    Payload index = Payload.of(new byte[] {(byte) (SCRIPTS.size() - 1)});
    return new Stage("stage", Program.of(Scripted.class, index), tasks, FailurePolicy.DEFAULT);
  }

  JobSpec job(StageGraph graph, boolean growing) throws IOException {
    String id = cluster().newJobId();
    Environment environment =
        new Environment(
            "user",
            Payload.of("<configuration/>".getBytes(UTF_8)),
            Payload.EMPTY,
            Isolation.SHARED,
            List.of(),
            List.of(),
            false,
            ExchangeLocation.of(conf, "user", id));
    Program lifecycle = Program.of(Scripted.class, Payload.EMPTY);
    return new JobSpec(
        id, id, graph, lifecycle, environment, List.of(), Integer.MAX_VALUE, growing);
  }

  /** Ships nothing, since the scripts are on the class path of this process. */
  String submit(StageGraph graph, boolean growing) throws Exception {
    return tracker().submit(job(graph, growing)).id();
  }

  JobStatus awaitEnd(String job, JobStatus.State expected) throws Exception {
    JobStatus status = tracker().awaitEnd(job, Duration.ofMinutes(1));
    assertThat(status.state()).as(status.failure()).isEqualTo(expected);
    return status;
  }

  long counter(String job, String name) throws Exception {
    return tracker().counters(job).stream()
        .filter(counter -> counter.name().equals(name))
        .mapToLong(Counter::value)
        .sum();
  }

  public static final class Scripted implements TaskProgram, JobLifecycle {
    @Override
    public void run(TaskContext context) throws Exception {
      SCRIPTS.get(context.programPayload().toByteArray()[0]).run(context);
    }

    @Override
    public void setUp(TaskContext context) {}

    @Override
    public void commit(TaskContext context) {}

    @Override
    public void abort(TaskContext context, boolean killed) {}
  }
}
