package io.millrace.tasktracker;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.millrace.core.graph.JobResource;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Payload;
import io.millrace.core.graph.Program;
import io.millrace.core.graph.WiredStage;
import io.millrace.core.task.IdleCores;
import io.millrace.core.task.PageSource;
import io.millrace.core.task.Pulse;
import io.millrace.core.task.TaskContext;
import io.millrace.core.task.TaskMemory;
import io.millrace.core.task.TaskObserver;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Report;
import io.millrace.tasktracker.exchange.AttemptInputs;
import io.millrace.tasktracker.exchange.DigestedOutput;
import io.millrace.tasktracker.exchange.EdgeOutput;
import io.millrace.tasktracker.memory.AttemptMemory;
import io.millrace.tasktracker.memory.MemoryBudget;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.security.Credentials;
import org.jspecify.annotations.Nullable;

/** What a program sees of its attempt, and the record of all that it was handed. */
final class AttemptContext implements TaskContext {
  private final Command.Launch launch;
  private final OpenJob job;
  private final Cores cores;
  private final Consumer<Report> reports;
  private final Pulse pulse = new Pulse();
  private final AttemptWaits waits;
  private final AttemptMemory memory;
  private final Map<Integer, EdgeOutput> outputs = new HashMap<>();
  private final AttemptInputs inputs;
  private final @Nullable WiredStage stage;
  private final Object commitMonitor = new Object();
  private volatile boolean mayCommit;
  private volatile TaskObserver observer;
  private volatile Payload result = Payload.EMPTY;
  private ClassLoader classLoader;
  private Consumer<Configuration> adopter = conf -> {};
  private Credentials credentials = new Credentials();
  private Map<JobResource, Path> resources = Map.of();

  AttemptContext(
      Command.Launch launch,
      OpenJob job,
      MemoryBudget budget,
      Cores cores,
      Consumer<Report> reports) {
    this.launch = launch;
    this.job = job;
    this.cores = cores;
    this.reports = reports;
    waits = new AttemptWaits(pulse, cores);
    memory = new AttemptMemory(budget, job.directory().resolve(launch.attempt() + ".spill"), pulse);
    inputs = new AttemptInputs(job.exchange(), launch.attempt(), memory, waits, pulse);
    stage = launch.attempt().isLifecycle() ? null : job.stage(launch.attempt().stage());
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
    return stage == null ? job().lifecycle() : stage.program();
  }

  WiredStage stage() {
    return requireNonNull(stage, "A lifecycle step has no stage");
  }

  Payload result() {
    return result;
  }

  /** For an attempt whose outputs are finished. */
  long digest() {
    if (!launch.digests() || stage == null) {
      return Report.Succeeded.NO_DIGEST;
    }
    Hasher digest = Hashing.murmur3_128().newHasher();
    for (WiredStage.Outlet outlet : stage.outlets()) {
      ((DigestedOutput) requireNonNull(outputs.get(outlet.output()))).addTo(digest);
    }
    long sum = digest.hash().asLong();
    return sum == Report.Succeeded.NO_DIGEST ? sum + 1 : sum;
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

  /** Completes every output and edge, those that the program left alone too. */
  void finishEdges() throws IOException {
    pulse.beat();
    for (WiredStage.Outlet outlet : stage().outlets()) {
      output(outlet.output()).finish();
    }
    stage().inlets().forEach(inputs::awaitProducers);
  }

  void close(boolean succeeded) {
    inputs.close();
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
  public EdgeOutput output(int output) throws IOException {
    EdgeOutput sink = outputs.get(output);
    if (sink == null) {
      sink = job.exchange().output(stage().outlet(output), attempt(), memory);
      sink = launch.digests() ? new DigestedOutput(sink) : sink;
      outputs.put(output, sink);
    }
    return sink;
  }

  @Override
  public PageSource input(int edge, int partition) {
    return inputs.open(stage().inlet(edge), partition);
  }

  @Override
  public void setResult(Payload result) {
    this.result = result;
  }

  @Override
  public List<Program> heldPrograms() {
    return job.heldPrograms();
  }

  @Override
  public List<Integer> formerCommitters() {
    return launch.formerCommitters();
  }

  @Override
  public void awaitCommitPermission(boolean replaceable) {
    pulse.beat();
    reports.accept(new Report.CommitRequested(attempt(), replaceable));
    waits.await(commitMonitor, () -> mayCommit ? commitMonitor : null);
  }
}
