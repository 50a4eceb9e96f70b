package io.millrace.cluster.standalone;

import io.millrace.cluster.control.Applicant;
import io.millrace.cluster.control.ControlServer;
import io.millrace.cluster.remote.Gateway;
import io.millrace.cluster.wire.Addresses;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.Worker;
import io.millrace.jobtracker.JobTrackerService;
import java.io.IOException;
import java.net.ConnectException;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The tasktrackers that have joined. It tells the scheduler when one comes and goes. */
final class Roster implements ControlServer.Admission {
  private static final Logger LOG = LoggerFactory.getLogger(Roster.class);
  private static final int PROBE_MILLIS = 500;

  final ControlServer control;

  private final JobTrackerService scheduler;
  private final Racks racks;
  private final Executor probes;
  private final Map<String, Applicant> members = new ConcurrentHashMap<>();

  Roster(JobTrackerService scheduler, Racks racks, Duration timeout, Executor probes) {
    this.scheduler = scheduler;
    this.racks = racks;
    this.probes = probes;
    control = new ControlServer(this, timeout);
  }

  Gateway.Capacity capacity() {
    int slots = 0;
    long memory = Long.MAX_VALUE;
    for (Applicant member : members.values()) {
      slots += member.worker().slots();
      memory = Math.min(memory, member.slotMemory());
    }
    return new Gateway.Capacity(slots, memory);
  }

  void drain(String worker) {
    scheduler.drain(worker, () -> control.drop(worker, "it was told to exit, and has drained"));
  }

  @Override
  public Consumer<Report> admit(Applicant applicant, Consumer<Command> commands) {
    Worker worker = applicant.worker();
    racks.note(worker.host(), worker.rack());
    members.put(worker.id(), applicant);
    scheduler.register(worker, commands);
    LOG.info("Tasktracker {} has joined with {} slots", worker.id(), worker.slots());
    return report -> scheduler.report(worker.id(), report);
  }

  /** A closed port shows that the process has died, so there is no lease to wait out. */
  @Override
  public void overdue(Worker worker) {
    probes.execute(
        () -> {
          try (Socket socket = new Socket()) {
            socket.connect(Addresses.parse(worker.pageAddress()), PROBE_MILLIS);
          } catch (ConnectException e) {
            control.drop(worker.id(), "its process has ended");
          } catch (IOException e) {
            LOG.debug("Tasktracker {} may be cut off or dead", worker.id(), e);
          }
        });
  }

  @Override
  public void dropped(Worker worker, String reason) {
    members.remove(worker.id());
    scheduler.workerLost(worker.id(), reason);
    LOG.warn("Tasktracker {} is gone: {}", worker.id(), reason);
  }
}
