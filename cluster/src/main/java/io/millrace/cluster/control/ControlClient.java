package io.millrace.cluster.control;

import io.millrace.cluster.control.ControlProtocol.AwaitCommands;
import io.millrace.cluster.control.ControlProtocol.Join;
import io.millrace.cluster.control.ControlProtocol.Reply;
import io.millrace.cluster.control.ControlProtocol.Tell;
import io.millrace.cluster.rpc.RemoteMethods;
import io.millrace.cluster.rpc.RpcClient;
import io.millrace.cluster.rpc.UnreachableException;
import io.millrace.cluster.wire.Daemons;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Report;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.function.Consumer;

/** A tasktracker's end of its control connection, for as long as it has one id. */
public final class ControlClient implements AutoCloseable {
  private static final long RETRY_MILLIS = 100;
  private static final long LEASE_CHECK_MILLIS = 1_000;

  private interface Step {
    void run() throws IOException, InterruptedException;
  }

  private final RemoteMethods.Line line;
  private final BlockingDeque<Report> unsent = new LinkedBlockingDeque<>();
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private volatile boolean closed;

  // Each belongs to one of the threads.
  private long commandsReceived;
  private long reportsSent;

  public ControlClient(RemoteMethods.Line line) {
    this.line = line;
  }

  /**
   * Joins the jobtracker, and from then on delivers its commands in order on a thread of its own.
   *
   * @param onBreak told once if the lease ends or the jobtracker has given the worker up. No
   *     command follows, and the worker must stop all that it does.
   * @throws IOException if the jobtracker cannot be reached, or refuses the secret or the version
   */
  public void join(Applicant applicant, Consumer<Command> commands, Consumer<Throwable> onBreak)
      throws IOException, InterruptedException {
    Lease.Moment sent = Lease.Moment.now();
    Join join = new Join(applicant, ControlProtocol.REPLIES.version());
    Lease lease = new Lease(sent, call(ControlProtocol.REQUESTS.encode(join)).timeoutMillis());
    String id = applicant.worker().id();
    repeat("commands", () -> receive(id, lease, commands), onBreak);
    repeat("reports", () -> tell(id, lease), onBreak);
    if (!lease.isEndless()) {
      repeat("lease", () -> Thread.sleep(Math.min(lease.check(), LEASE_CHECK_MILLIS)), onBreak);
    }
  }

  /** Never blocks. */
  public void report(Report report) {
    if (!closed) {
      unsent.add(report);
    }
  }

  /** No command is delivered after this has returned. */
  @Override
  public synchronized void close() {
    closed = true;
    threads.forEach(Thread::interrupt);
  }

  private void receive(String id, Lease lease, Consumer<Command> commands)
      throws IOException, InterruptedException {
    Lease.Moment sent = Lease.Moment.now();
    byte[] request = ControlProtocol.REQUESTS.encode(new AwaitCommands(id, commandsReceived));
    Reply reply = insist(request, lease);
    lease.renew(sent);
    for (Command command : reply.commands()) {
      synchronized (this) {
        // A permission to commit may have lain in the socket while the process was suspended.
        var unused = lease.check();
        if (!closed) {
          commands.accept(command);
        }
      }
      commandsReceived++;
    }
  }

  private void tell(String id, Lease lease) throws IOException, InterruptedException {
    List<Report> batch = new ArrayList<>(List.of(unsent.take()));
    unsent.drainTo(batch);
    byte[] request = encode(id, batch);
    for (; request.length > RpcClient.MAX_REQUEST; request = encode(id, batch)) {
      Report last = batch.remove(batch.size() - 1);
      if (!batch.isEmpty()) {
        unsent.addFirst(last);
      } else if (last instanceof Report.Ended end) {
        String why =
            "The task's result has " + request.length + " bytes, which is more than can be sent";
        batch.add(new Report.Failed(end.attempt(), why, true));
      }
    }
    var unused = insist(request, lease);
    reportsSent += batch.size();
  }

  private byte[] encode(String id, List<Report> batch) {
    return ControlProtocol.REQUESTS.encode(new Tell(id, reportsSent, batch));
  }

  /** Repeats a call for as long as the lease lasts. Without one, a broken connection is final. */
  private Reply insist(byte[] request, Lease lease) throws IOException, InterruptedException {
    while (true) {
      try {
        return call(request);
      } catch (UnreachableException e) {
        if (lease.isEndless()) {
          throw e;
        }
        Thread.sleep(Math.min(lease.check(), RETRY_MILLIS));
      }
    }
  }

  private Reply call(byte[] request) throws IOException, InterruptedException {
    return ControlProtocol.REPLIES.decode(line.call(request));
  }

  private void repeat(String name, Step step, Consumer<Throwable> onBreak) {
    Runnable loop =
        () -> {
          try {
            while (!closed) {
              step.run();
            }
          } catch (IOException | InterruptedException | RuntimeException | Error e) {
            if (breakOff()) {
              onBreak.accept(e);
            }
          }
        };
    Thread thread = Daemons.create(name, loop);
    threads.add(thread);
    thread.start();
  }

  private synchronized boolean breakOff() {
    boolean first = !closed;
    threads.remove(Thread.currentThread());
    close();
    return first;
  }
}
