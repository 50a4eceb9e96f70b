package io.millrace.cluster.process;

import io.millrace.cluster.control.Applicant;
import io.millrace.cluster.control.ControlServer;
import io.millrace.cluster.rpc.Audience;
import io.millrace.cluster.rpc.RpcServer;
import io.millrace.cluster.wire.Daemons;
import io.millrace.cluster.wire.Secret;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.local.PrivateDirectory;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.Worker;
import io.millrace.jobtracker.JobTrackerService;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.jspecify.annotations.Nullable;

/**
 * The worker processes of one job, with a secret and a control port of their own. It stands between
 * them and their overseer, and handles every event on one thread.
 */
public final class JobProcesses {
  private static final int SECONDS_TO_START = 120;
  private static final int SECONDS_TO_EXIT = 5;

  /** A worker times out its own attempts, unless it is frozen. */
  private static final int SECONDS_PAST_TIMEOUT = 15;

  private interface Event {
    void handle() throws IOException;
  }

  private final Overseer overseer;
  private final Path directory;
  private final Secret secret;
  private final ProcessPlan plan;
  private final WorkerCommand command;
  private final ScheduledThreadPoolExecutor events =
      new ScheduledThreadPoolExecutor(
          1, work -> Daemons.create("processes", work), new ThreadPoolExecutor.DiscardPolicy());
  private final Map<String, WorkerProcess> alive = new HashMap<>();
  private final List<ProcessSlot> slots = new ArrayList<>();
  private final List<WorkerProcess> spares = new ArrayList<>();
  private final Deque<AttemptId> withoutProcess;
  private final ControlServer control = new ControlServer(this::admit, Duration.ZERO);
  private Runnable closesAtEnd = () -> {};
  private @Nullable RpcServer server;
  private int started;
  private boolean closing;

  private JobProcesses(Overseer overseer, JobSpec job, Configuration conf, Path directory)
      throws IOException {
    this.overseer = overseer;
    this.directory = directory;
    secret = Secret.create(directory);
    plan = new ProcessPlan(job, conf, directory);
    command = new WorkerCommand(plan, conf, directory);
    withoutProcess = new ArrayDeque<>(plan.processUsers());
  }

  /** Fetches the job's files into a new directory under {@code scratch}, and starts nothing. */
  public static JobProcesses prepare(
      JobTrackerService jobTracker, JobSpec job, Configuration conf, Path scratch)
      throws IOException {
    JobProcesses processes = prepare(Overseer.of(jobTracker, job.id()), job, conf, scratch);
    processes.closesAtEnd = () -> jobTracker.onEnd(job.id(), processes::close);
    return processes;
  }

  static JobProcesses prepare(Overseer overseer, JobSpec job, Configuration conf, Path scratch)
      throws IOException {
    Path directory = Files.createDirectory(scratch.resolve(job.id()), PrivateDirectory.ownerOnly());
    try {
      return new JobProcesses(overseer, job, conf, directory);
    } catch (IOException | RuntimeException e) {
      FileUtil.fullyDelete(directory.toFile());
      throw e;
    }
  }

  /** The job to submit, whose pages lie where they outlast the processes that need to. */
  public JobSpec job() {
    return plan.job;
  }

  /** Starts the workers of the submitted job. They are gone by the time that it ends. */
  public void start() {
    post(this::begin);
    closesAtEnd.run();
  }

  /** Adds a slot, for an overseer that starts with one. */
  void grow() {
    post(
        () -> {
          if (!closing) {
            addSlot();
          }
        });
  }

  /** Closes without letting the processes do anything more. */
  void kill() {
    post(
        () -> {
          alive.values().forEach(process -> process.kill("was killed"));
          dismissAll();
        });
  }

  /** Ends the workers and removes the job's directory, without waiting for either. */
  public void close() {
    post(this::dismissAll);
  }

  private void post(Event event) {
    events.execute(
        () -> {
          try {
            event.handle();
          } catch (IOException | RuntimeException | Error e) {
            overseer.fail("The job's processes cannot be run: " + e);
            slots.forEach(slot -> overseer.slotLost(slot.id, e.toString(), null));
            dismissAll();
          }
        });
  }

  private void begin() throws IOException {
    var unused = events.scheduleWithFixedDelay(() -> post(this::tick), 1, 1, TimeUnit.SECONDS);
    for (int i = 0; i < (plan.onDaemon ? 1 : plan.slots); i++) {
      withoutProcess.poll();
      addSlot();
    }
    // Only now, so that the JVMs start while Hadoop's server loads.
    var loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    RpcServer opened = new RpcServer(loopback, secret, Map.of(Audience.CONTROL, control));
    server = opened;
    for (WorkerProcess process : alive.values()) {
      process.instruct(command.orders(process.id, opened.address().getPort()));
    }
  }

  private void addSlot() throws IOException {
    AttemptId firstStep = new AttemptId(plan.job.id(), AttemptId.SETUP_STAGE, 0, 0);
    slots.add(new ProcessSlot(plan, spawn(plan.jvm(firstStep))));
  }

  private WorkerProcess spawn(TaskJvm jvm) throws IOException {
    String id = plan.job.id() + "-worker" + started++;
    WorkerProcess process =
        new WorkerProcess(
            id, jvm, command.builder(id, jvm), overseer, dead -> post(() -> exited(dead)));
    alive.put(id, process);
    if (server != null) {
      process.instruct(command.orders(id, server.address().getPort()));
    }
    return process;
  }

  private Consumer<Report> admit(Applicant applicant, Consumer<Command> commands) {
    Worker worker = applicant.worker();
    post(() -> joined(worker, commands));
    return report -> post(() -> reported(worker.id(), report));
  }

  private void joined(Worker worker, Consumer<Command> commands) {
    WorkerProcess process = alive.get(worker.id());
    if (process == null || closing) {
      return;
    }
    process.joined(worker, commands);
    ProcessSlot slot = slotOf(process);
    if (slot != null && slot.id.equals(worker.id())) {
      overseer.register(worker, order -> post(() -> obey(slot, order)));
    }
  }

  private void obey(ProcessSlot slot, Command order) throws IOException {
    if (order instanceof Command.CloseJob) {
      dismissAll();
    } else if (slots.contains(slot) && !closing) {
      if (order instanceof Command.Launch launch) {
        provideProcess(slot, launch.attempt());
      }
      slot.obey(order);
    }
  }

  private void provideProcess(ProcessSlot slot, AttemptId attempt) throws IOException {
    for (WorkerProcess process : alive.values()) {
      if (process.holdsCommitter && attempt.isLifecycle()) {
        // No task runs any more, so whichever slot has the process can spare it.
        ProcessSlot holder = slotOf(process);
        if (holder != null) {
          holder.resume(null);
        }
        slot.resume(process);
        return;
      }
    }
    if (!slot.canRun(attempt)) {
      TaskJvm wanted = plan.jvm(attempt);
      WorkerProcess spare =
          spares.stream().filter(process -> process.jvm.serves(wanted)).findFirst().orElse(null);
      spares.remove(spare);
      slot.changeTo(spare != null ? spare : spawn(wanted));
    }
    // The next process starts while this attempt runs.
    if (plan.usesUpProcess(attempt) && spares.size() < plan.slots && !withoutProcess.isEmpty()) {
      spares.add(spawn(plan.jvm(withoutProcess.remove())));
    }
  }

  private void reported(String worker, Report report) {
    WorkerProcess process = alive.get(worker);
    ProcessSlot slot = process == null ? null : slotOf(process);
    if (process != null && slot != null) {
      process.heardFrom();
      if (report instanceof Report.Ended end) {
        slot.attemptEnded(end);
      }
      overseer.report(slot.id, report);
    }
  }

  private void exited(WorkerProcess process) throws IOException {
    alive.remove(process.id);
    spares.remove(process);
    control.drop(process.id, "it has exited");
    FileUtil.fullyDelete(directory.resolve(process.id).toFile());
    ProcessSlot slot = slotOf(process);
    if (closing) {
      finishIfNoneAlive();
    } else if (slot != null) {
      died(slot, process);
    }
  }

  private void died(ProcessSlot slot, WorkerProcess process) throws IOException {
    String how = process.describeExit();
    Report.Failed failure = slot.processDied(how);
    boolean hadStarted = process.description() != null;
    if (!hadStarted) {
      overseer.fail("A process for the job's tasks cannot start: it " + how);
    }
    if (plan.pipelines) {
      slots.remove(slot);
      overseer.slotLost(slot.id, "Its process " + how, failure);
      if (hadStarted) {
        addSlot();
      }
    } else if (failure != null) {
      overseer.report(slot.id, failure);
    }
  }

  private void tick() {
    for (WorkerProcess process : alive.values()) {
      int silence = process.tick();
      if (silence > patience(process)) {
        process.kill("was killed after " + silence + " s without a sign of life");
      }
    }
  }

  private long patience(WorkerProcess process) {
    if (process.isDismissed() || process.description() == null) {
      return process.isDismissed() ? SECONDS_TO_EXIT : SECONDS_TO_START;
    }
    ProcessSlot slot = slotOf(process);
    long timeout = slot == null ? 0 : slot.timeoutMillis();
    return timeout == 0 ? Long.MAX_VALUE : timeout / 1000 + SECONDS_PAST_TIMEOUT;
  }

  private @Nullable ProcessSlot slotOf(WorkerProcess process) {
    for (ProcessSlot slot : slots) {
      if (process.equals(slot.process())) {
        return slot;
      }
    }
    return null;
  }

  private void dismissAll() {
    if (!closing) {
      closing = true;
      alive.values().forEach(WorkerProcess::dismiss);
    }
    finishIfNoneAlive();
  }

  private void finishIfNoneAlive() {
    if (!alive.isEmpty()) {
      return;
    }
    if (server != null) {
      server.close();
      server = null;
    }
    FileUtil.fullyDelete(directory.toFile(), true);
    // A lost worker has closed every job, so this is also the answer to CloseJob.
    slots.forEach(slot -> overseer.slotLost(slot.id, "Its job is over", null));
    overseer.allGone();
    events.shutdown();
  }
}
