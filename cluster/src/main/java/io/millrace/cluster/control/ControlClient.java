package io.millrace.cluster.control;

import io.millrace.cluster.control.ControlProtocol.AwaitCommands;
import io.millrace.cluster.control.ControlProtocol.Join;
import io.millrace.cluster.control.ControlProtocol.Reply;
import io.millrace.cluster.control.ControlProtocol.Tell;
import io.millrace.cluster.rpc.RemoteMethods;
import io.millrace.cluster.rpc.UnreachableException;
import io.millrace.cluster.wire.Daemons;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Report;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** A tasktracker's end of its control connection, for as long as it has one id. */
public final class ControlClient implements AutoCloseable {
  private static final long RETRY_MILLIS = 100;
  private static final long LEASE_CHECK_MILLIS = 1_000;

  /** A very short attempt ends within this, and then one call reports it and fetches the next. */
  private static final long LINGER_NANOS = 2_000_000;

  private interface Step {
    void run() throws IOException, InterruptedException;
  }

  private final RemoteMethods.Line line;
  private final Outbox outbox = new Outbox();
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private volatile boolean closed;

  // For the thread that receives commands.
  private long commandsReceived;
  private boolean justLaunched;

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
      outbox.add(report);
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
    Outbox.Call call =
        outbox.beginPoll(
            justLaunched ? LINGER_NANOS : 0,
            (before, reports) ->
                ControlProtocol.REQUESTS.encode(
                    new AwaitCommands(new Tell(id, before, reports), commandsReceived)));
    Lease.Moment sent = Lease.Moment.now();
    Reply reply = insist(call.request(), lease);
    lease.renew(sent);
    outbox.answered(call, true);
    justLaunched = false;
    for (Command command : reply.commands()) {
      synchronized (this) {
        // A permission to commit may have lain in the socket while the process was suspended.
        var unused = lease.check();
        if (!closed) {
          commands.accept(command);
        }
      }
      commandsReceived++;
      justLaunched |= command instanceof Command.Launch;
    }
  }

  private void tell(String id, Lease lease) throws IOException, InterruptedException {
    Outbox.Call call =
        outbox.awaitOwnCall(
            (before, reports) -> ControlProtocol.REQUESTS.encode(new Tell(id, before, reports)));
    var unused = insist(call.request(), lease);
    outbox.answered(call, false);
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
