package io.millrace.mapreduce.workflow.fused;

import io.millrace.core.graph.Edge;
import io.millrace.core.graph.JobResource;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Output;
import io.millrace.core.graph.Payload;
import io.millrace.core.graph.Program;
import io.millrace.core.graph.Stage;
import io.millrace.core.graph.StageGraph;
import io.millrace.core.task.IdleCores;
import io.millrace.core.task.PageLease;
import io.millrace.core.task.PageSink;
import io.millrace.core.task.PageSource;
import io.millrace.core.task.Pulse;
import io.millrace.core.task.TaskContext;
import io.millrace.core.task.TaskMemory;
import io.millrace.core.task.TaskObserver;
import io.millrace.core.task.TaskProgram;
import io.millrace.core.tracker.AttemptId;
import io.millrace.mapreduce.task.Feed;
import io.millrace.mapreduce.task.Fusion;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.security.PrivilegedAction;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** Shows one half of a fused task the attempt that it would be if its job ran alone. */
final class HalfContext implements TaskContext, Fusion {
  private final FusedTask task;
  private final TaskContext engine;
  private final Half half;
  private final int number;
  private final TaskMemory memory;
  private final @Nullable Link feed;
  private final AttemptId id;
  private final Configuration conf;
  private final Credentials credentials = new Credentials();
  private volatile TaskObserver observer;

  HalfContext(FusedTask task, Half half, int number, TaskMemory memory, @Nullable Link feed)
      throws IOException {
    this.task = task;
    this.engine = task.engine;
    this.half = half;
    this.number = number;
    this.memory = memory;
    this.feed = feed;
    AttemptId real = engine.attempt();
    int stage = real.isLifecycle() ? real.stage() : half.stage();
    id = new AttemptId(half.job().id(), stage, half.firstTask() + real.task(), real.number());
    observer = id::toString;
    conf = half.job().configuration(engine.configuration());
    credentials.readFields(half.job().credentials().open());
  }

  /** Runs the half as a user of its own, for whom Hadoop keeps separate file systems. */
  void run(TaskProgram program) throws Exception {
    UserGroupInformation user =
        UserGroupInformation.createRemoteUser(engine.job().environment().user());
    user.addCredentials(credentials);
    PrivilegedAction<@Nullable Exception> work =
        () -> {
          try (Closeable unused = () -> FileSystem.closeAllForUGI(user)) {
            program.run(this);
            return null;
          } catch (Exception e) {
            return e;
          }
        };
    Exception failure = user.doAs(work);
    if (failure != null) {
      throw failure;
    }
  }

  Member member() {
    return half.job();
  }

  TaskObserver observer() {
    return observer;
  }

  @Override
  public @Nullable Feed feed() {
    return feed;
  }

  @Override
  public boolean writesOutput() {
    return half.job().writesOutput();
  }

  @Override
  public @Nullable RecordWriter<Object, Object> startSuccessors(JobConf own) throws IOException {
    if (half.successors().isEmpty()) {
      return null;
    }
    Link[] links = new Link[half.successors().size()];
    for (int i = 0; i < links.length; i++) {
      links[i] = task.start(half.successors().get(i), own);
    }
    return new RecordWriter<>() {
      @Override
      public void write(Object key, Object value) throws IOException {
        for (Link link : links) {
          link.put(key, value);
        }
      }

      @Override
      public void close(TaskAttemptContext context) throws IOException {
        for (Link link : links) {
          link.handover.finish();
        }
      }
    };
  }

  @Override
  public AttemptId attempt() {
    return id;
  }

  /** Has the shape of the job alone: a map stage, and a reduce stage behind edge 0 if any. */
  @Override
  public JobSpec job() {
    JobSpec whole = engine.job();
    StageGraph alone = StageGraph.EMPTY;
    if (!half.edges().isEmpty()) {
      Edge edge = whole.graph().edges().get(half.edges().get(0));
      Output shuffle = whole.graph().outputs().get(edge.output());
      List<Stage> all = whole.graph().stages();
      alone =
          StageGraph.shuffle(
              all.get(shuffle.producer()), all.get(edge.consumer()), shuffle.storage());
    }
    List<JobResource> resources =
        whole.environment().resources().stream()
            .map(half.job()::ownOf)
            .filter(Objects::nonNull)
            .toList();
    return new JobSpec(
        id.job(),
        half.job().name(),
        alone,
        whole.lifecycle(),
        whole.environment().withResources(resources),
        whole.outputs(),
        whole.maxRunningAttempts(),
        false);
  }

  @Override
  public PageSink output(int output) throws IOException {
    return engine.output(engine.job().graph().edges().get(half.edges().get(0)).output());
  }

  /** The job's mappers may be spread over several stages, whose edges are read in turn. */
  @Override
  public PageSource input(int edge, int partition) {
    Queue<PageSource> sources = new ArrayDeque<>();
    for (int real : half.edges()) {
      sources.add(engine.input(real, partition));
    }
    return () -> {
      for (; !sources.isEmpty(); sources.remove()) {
        PageLease page = sources.element().next();
        if (page != null) {
          return page;
        }
      }
      return null;
    };
  }

  @Override
  public void setResult(Payload result) {
    engine.setResult(result);
  }

  @Override
  public List<Program> heldPrograms() {
    return engine.heldPrograms();
  }

  @Override
  public List<Integer> formerCommitters() {
    return feed == null && writesOutput() ? engine.formerCommitters() : List.of();
  }

  @Override
  public void awaitCommitPermission(boolean replaceable) {
    if (feed != null || !writesOutput()) {
      // Planning saw no code that writes such files. They must not be lost in silence.
      throw new IllegalStateException(
          "The task wrote side files, which a fused task cannot keep."
              + " Set millrace.mode=materialized for this job");
    }
    engine.awaitCommitPermission(replaceable);
  }

  @Override
  public Map<JobResource, Path> resources() {
    Map<JobResource, Path> paths = new LinkedHashMap<>();
    for (Map.Entry<JobResource, Path> entry : engine.resources().entrySet()) {
      JobResource own = half.job().ownOf(entry.getKey());
      if (own != null) {
        paths.put(own, entry.getValue());
      }
    }
    return paths;
  }

  @Override
  public Configuration configuration() {
    return conf;
  }

  /** Fused jobs agree on the settings that Hadoop keeps statically, so the first half's serve. */
  @Override
  public void adopt(Configuration own) {
    if (feed == null) {
      engine.adopt(own);
    }
  }

  @Override
  public Credentials credentials() {
    return credentials;
  }

  @Override
  public Path directory() {
    return engine.directory().resolve("half-" + number);
  }

  @Override
  public Path jobDirectory() {
    return engine.jobDirectory().resolve(id.job());
  }

  @Override
  public TaskMemory memory() {
    return memory;
  }

  @Override
  public void observe(TaskObserver own) {
    observer = own;
  }

  @Override
  public Payload programPayload() {
    return Payload.EMPTY;
  }

  @Override
  public Payload taskPayload() {
    return engine.taskPayload();
  }

  @Override
  public ClassLoader classLoader() {
    return engine.classLoader();
  }

  @Override
  public IdleCores idleCores() {
    return engine.idleCores();
  }

  @Override
  public Pulse pulse() {
    return engine.pulse();
  }
}
