package io.millrace.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.graph.Edge;
import io.millrace.core.graph.Environment;
import io.millrace.core.graph.Extension;
import io.millrace.core.graph.FailurePolicy;
import io.millrace.core.graph.Isolation;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Output;
import io.millrace.core.graph.Payload;
import io.millrace.core.graph.Program;
import io.millrace.core.graph.Stage;
import io.millrace.core.graph.StageGraph;
import io.millrace.core.graph.Storage;
import io.millrace.core.graph.TaskInput;
import io.millrace.core.page.Page;
import io.millrace.core.task.JobLifecycle;
import io.millrace.core.task.PageLease;
import io.millrace.core.task.PageSink;
import io.millrace.core.task.PageSource;
import io.millrace.core.task.TaskContext;
import io.millrace.core.task.TaskProgram;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.Worker;
import io.millrace.jobtracker.JobTrackerService;
import io.millrace.tasktracker.TaskTracker;
import io.millrace.tasktracker.memory.MemoryBudget;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.rules.TemporaryFolder;

/** A rule with real trackers, for one job whose stages are lambdas and whose pages are strings. */
public final class ScriptedJobs extends TemporaryFolder {
  static final String JOB = "scripted";

  static final List<Program> HELD_AT_ABORT = new CopyOnWriteArrayList<>();
  private static final List<TaskProgram> SCRIPTS = new CopyOnWriteArrayList<>();

  final JobTrackerService jobTracker = new JobTrackerService();

  private final List<TaskTracker> taskTrackers = new ArrayList<>();
  private final List<MemoryBudget> budgets = new ArrayList<>();
  private final List<Path> scratches = new ArrayList<>();
  private final List<Stage> stages = new ArrayList<>();
  private final List<Output> outputs = new ArrayList<>();
  private final List<Edge> edges = new ArrayList<>();

  @Override
  protected void after() {
    taskTrackers.forEach(TaskTracker::close);
    jobTracker.close();
    SCRIPTS.clear();
    HELD_AT_ABORT.clear();
    super.after();
  }

  /** Starts a tasktracker with room for only a few pages, and returns its scratch directory. */
  Path addWorker(int slots) throws IOException {
    String id = "worker-" + taskTrackers.size();
    Path scratch = newFolder(id).toPath();
    MemoryBudget budget = new MemoryBudget(4096, slots);
    TaskTracker tracker =
        new TaskTracker(
            budget,
            scratch,
            job -> getClass().getClassLoader(),
            news -> jobTracker.report(id, news));
    jobTracker.register(new Worker(id, id, "/rack", slots, "", null), tracker::obey);
    taskTrackers.add(tracker);
    budgets.add(budget);
    scratches.add(scratch);
    return scratch;
  }

  void addStage(int tasks, TaskProgram script) {
    SCRIPTS.add(script);
    stages.add(
        new Stage(
            "stage " + stages.size(),
            Program.of(Scripted.class, Payload.EMPTY),
            Collections.nCopies(tasks, TaskInput.NONE),
            FailurePolicy.DEFAULT));
  }

  /** Adds a stage to a growing job, with one output of the stage's own index. */
  void extend(int tasks, int partitions, Storage storage, TaskProgram script, Edge... into)
      throws Exception {
    int index = stages.size();
    addStage(tasks, script);
    List<Output> output = List.of(new Output(index, partitions, storage));
    jobTracker.extend(JOB, new Extension(index, List.of(stages.get(index)), output, List.of(into)));
  }

  /** Joins two stages by an output of their own, with a partition for each consumer. */
  void partition(int producer, int consumer, Storage storage) {
    edges.add(Edge.partitioned(outputs.size(), tasks(producer), consumer, tasks(consumer)));
    outputs.add(new Output(producer, tasks(consumer), storage));
  }

  void broadcast(int producer, int consumer, Storage storage) {
    edges.add(Edge.broadcast(outputs.size(), tasks(producer), consumer, tasks(consumer)));
    outputs.add(new Output(producer, 1, storage));
  }

  private int tasks(int stage) {
    return stages.get(stage).tasks().size();
  }

  void submit() throws Exception {
    submit(new StageGraph(stages, outputs, edges), false);
  }

  void submit(StageGraph graph, boolean growing) throws Exception {
    Environment environment =
        new Environment(
            System.getProperty("user.name"),
            Payload.of("<configuration/>".getBytes(UTF_8)),
            Payload.EMPTY,
            Isolation.SHARED,
            List.of(),
            List.of(),
            false,
            exchange().toUri().toString());
    jobTracker.submit(
        new JobSpec(
            JOB,
            JOB,
            graph,
            Program.of(Scripted.class, Payload.EMPTY),
            environment,
            List.of(),
            Integer.MAX_VALUE,
            growing));
  }

  /** However the job ends, all its memory and files must have been given back. */
  JobStatus awaitEnd(JobStatus.State expected) throws Exception {
    JobStatus status = jobTracker.awaitEnd(JOB, Duration.ofMinutes(1));
    assertThat(status.state()).as(status.failure()).isEqualTo(expected);
    assertThat(budgets).extracting(MemoryBudget::used).containsOnly(0L);
    assertThat(scratches).allSatisfy(scratch -> assertThat(scratch).isEmptyDirectory());
    assertThat(exchange()).doesNotExist();
    return status;
  }

  Path exchange() {
    return getRoot().toPath().resolve("exchange");
  }

  /** Sends a page that takes far more memory than its text. */
  static void send(TaskContext task, PageSink sink, int partition, String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    byte[] page = task.memory().allocate(bytes.length + 300);
    System.arraycopy(bytes, 0, page, 0, bytes.length);
    sink.add(partition, new Page(page, bytes.length, 1, true));
  }

  static String text(PageLease page) throws IOException {
    String text = new String(page.pin(), 0, page.length(), UTF_8);
    page.release();
    return text;
  }

  static List<String> receive(PageSource source) throws IOException {
    List<String> texts = new ArrayList<>();
    for (PageLease page = source.next(); page != null; page = source.next()) {
      texts.add(text(page));
    }
    return texts;
  }

  public static final class Scripted implements TaskProgram, JobLifecycle {
    @Override
    public void run(TaskContext context) throws Exception {
      SCRIPTS.get(context.attempt().stage()).run(context);
    }

    @Override
    public void setUp(TaskContext context) {}

    @Override
    public void commit(TaskContext context) {}

    @Override
    public void abort(TaskContext context, boolean killed) {
      HELD_AT_ABORT.addAll(context.heldPrograms());
    }
  }
}
