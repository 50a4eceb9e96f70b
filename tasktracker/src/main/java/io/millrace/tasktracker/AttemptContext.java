package io.millrace.tasktracker;

import static com.google.common.base.Preconditions.checkArgument;

import io.millrace.core.graph.JobResource;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Payload;
import io.millrace.core.graph.Program;
import io.millrace.core.task.IdleCores;
import io.millrace.core.task.PageSink;
import io.millrace.core.task.PageSource;
import io.millrace.core.task.Pulse;
import io.millrace.core.task.TaskContext;
import io.millrace.core.task.TaskMemory;
import io.millrace.core.task.TaskObserver;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Command;
import io.millrace.tasktracker.exchange.EdgeInput;
import io.millrace.tasktracker.exchange.EdgeOutput;
import io.millrace.tasktracker.memory.AttemptMemory;
import io.millrace.tasktracker.memory.MemoryBudget;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.security.Credentials;

/** What a program sees of its attempt, and the record of all that it was handed. */
final class AttemptContext implements TaskContext {
  private final Command.Launch launch;
  private final OpenJob job;
  private final Cores cores;
  private final Runnable requestCommit;
  private final Pulse pulse = new Pulse();
  private final AttemptWaits waits;
  private final AttemptMemory memory;
  private final Map<Integer, EdgeOutput> outputs = new HashMap<>();
  private final Map<Integer, EdgeInput> inputs = new HashMap<>();
  private final Object commitMonitor = new Object();
  private volatile boolean mayCommit;
  private volatile TaskObserver observer;
  private ClassLoader classLoader;
  private Consumer<Configuration> adopter = conf -> {};
  private Credentials credentials = new Credentials();
  private Map<JobResource, Path> resources = Map.of();

  AttemptContext(
      Command.Launch launch,
      OpenJob job,
      MemoryBudget budget,
      Cores cores,
      Runnable requestCommit) {
    this.launch = launch;
    this.job = job;
    this.cores = cores;
    this.requestCommit = requestCommit;
    waits = new AttemptWaits(pulse, cores);
    memory = new AttemptMemory(budget, job.directory().resolve(launch.attempt() + ".spill"), pulse);
    observer = launch.attempt()::toString;
    classLoader = job.driverLoader();
  }

  /** Completes the context on the attempt's own thread, before its program starts. */
  void prepare(
      ClassLoader loader, Map<JobResource, Path> localResources, Consumer<Configuration> onAdopt)
      throws IOException {
    adopter = onAdopt;
    classLoader = loader;
    resources = localResources;
    credentials = job.newCredentials();
  }

  Program program() {
    return attempt().isLifecycle()
        ? job().lifecycle()
        : job().graph().stages().get(attempt().stage()).program();
  }

  TaskObserver observer() {
    return observer;
  }

  boolean isWaiting() {
    return waits.isWaiting();
  }

  boolean mayCommit() {
    return mayCommit;
  }

  void grantCommit() {
    synchronized (commitMonitor) {
      mayCommit = true;
      commitMonitor.notifyAll();
    }
  }

  /** Completes every edge, those that the program left alone too. */
  void finishEdges() throws IOException {
    pulse.beat();
    for (int edge : job().graph().edgesOutOf(attempt().stage())) {
      edgeOutput(edge).finish();
    }
    for (int edge : job().graph().edgesInto(attempt().stage())) {
      edgeInput(edge).awaitProducers();
    }
  }

  void close(boolean succeeded) {
    inputs.values().forEach(EdgeInput::close);
    if (!succeeded) {
      outputs.values().forEach(EdgeOutput::abandon);
    }
    memory.close();
    if (directory().toFile().exists()) {
      FileUtil.fullyDelete(directory().toFile());
    }
  }

  @Override
  public AttemptId attempt() {
    return launch.attempt();
  }

  @Override
  public JobSpec job() {
    return job.spec();
  }

  @Override
  public Payload programPayload() {
    return program().payload();
  }

  @Override
  public Payload taskPayload() {
    return launch.input();
  }

  @Override
  public Configuration configuration() {
    return job.configuration();
  }

  @Override
  public void adopt(Configuration own) {
    adopter.accept(own);
  }

  @Override
  public Credentials credentials() {
    return credentials;
  }

  @Override
  public ClassLoader classLoader() {
    return classLoader;
  }

  @Override
  public Path directory() {
    return job.directory().resolve(attempt().toString());
  }

  @Override
  public Path jobDirectory() {
    return job.directory().resolve("shared");
  }

  @Override
  public Map<JobResource, Path> resources() {
    return resources;
  }

  @Override
  public TaskMemory memory() {
    return memory;
  }

  @Override
  public IdleCores idleCores() {
    return cores;
  }

  @Override
  public Pulse pulse() {
    return pulse;
  }

  @Override
  public void observe(TaskObserver observer) {
    this.observer = observer;
  }

  @Override
  public PageSink output(int edge) throws IOException {
    return edgeOutput(edge);
  }

  @Override
  public PageSource input(int edge) {
    return edgeInput(edge);
  }

  @Override
  public void awaitCommitPermission() {
    pulse.beat();
    requestCommit.run();
    waits.await(commitMonitor, () -> mayCommit ? commitMonitor : null);
  }

  private EdgeOutput edgeOutput(int edge) throws IOException {
    checkArgument(job().graph().edges().get(edge).producer() == attempt().stage());
    EdgeOutput output = outputs.get(edge);
    if (output == null) {
      output = job.exchange().output(edge, attempt(), memory);
      outputs.put(edge, output);
    }
    return output;
  }

  private EdgeInput edgeInput(int edge) {
    checkArgument(job().graph().edges().get(edge).consumer() == attempt().stage());
    return inputs.computeIfAbsent(
        edge, none -> job.exchange().input(edge, attempt(), memory, waits, pulse));
  }
}
