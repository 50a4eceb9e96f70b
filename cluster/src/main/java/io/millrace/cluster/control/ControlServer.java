package io.millrace.cluster.control;

import io.millrace.cluster.control.ControlProtocol.AwaitCommands;
import io.millrace.cluster.control.ControlProtocol.Join;
import io.millrace.cluster.control.ControlProtocol.Reply;
import io.millrace.cluster.control.ControlProtocol.Request;
import io.millrace.cluster.control.ControlProtocol.Tell;
import io.millrace.cluster.wire.Secret;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.Worker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.ipc.Server;
import org.jspecify.annotations.Nullable;

/** The jobtracker's end of the control connections. A waiting call takes no thread. */
public final class ControlServer implements AutoCloseable {
  /** Decides what becomes of a tasktracker that has shown the secret. */
  public interface Admission {
    /**
     * Returns where the worker's reports go. Neither consumer blocks.
     *
     * @throws IOException to turn it away
     */
    Consumer<Report> admit(Worker worker, Consumer<Command> commands) throws IOException;
  }

  private record Member(Mailbox mailbox, Consumer<Report> reports) {}

  private final Admission admission;
  private final Map<String, Member> members = new ConcurrentHashMap<>();
  private final Server server;

  /** Listens on a free loopback port. Hadoop's threads are daemons only if the caller's is. */
  public ControlServer(Secret secret, Admission admission) throws IOException {
    this.admission = admission;
    server =
        new Server(
            InetAddress.getLoopbackAddress().getHostAddress(),
            /* port= */ 0,
            BytesWritable.class,
            /* handlerCount= */ 1,
            /* numReaders= */ 1,
            /* queueSizePerHandler= */ 10_000,
            ControlProtocol.configuration(),
            "millrace control",
            new ControlToken.Passwords(secret),
            null) {
          @Override
          public Writable call(RPC.RpcKind kind, String protocol, Writable request, long received)
              throws IOException {
            return answer(ControlProtocol.REQUESTS.decode(((BytesWritable) request).copyBytes()));
          }
        };
    server.start();
  }

  public InetSocketAddress address() {
    return server.getListenerAddress();
  }

  /** Drops what is kept for a worker that is gone. */
  public void forget(String worker) {
    members.remove(worker);
  }

  @Override
  public void close() {
    server.stop();
  }

  private Writable answer(Request request) throws IOException {
    if (request instanceof Join join) {
      if (members.containsKey(join.worker().id())) {
        throw new IOException("A tasktracker with the id " + join.worker().id() + " has joined");
      }
      Mailbox mailbox = new Mailbox();
      members.put(join.worker().id(), new Member(mailbox, admission.admit(join.worker(), mailbox)));
    } else if (request instanceof Tell tell) {
      tell.reports().forEach(member(tell.worker()).reports);
    } else {
      return member(((AwaitCommands) request).worker()).mailbox.collect();
    }
    return reply(List.of());
  }

  private Member member(String worker) throws IOException {
    Member member = members.get(worker);
    if (member == null) {
      throw new IOException("The jobtracker knows no tasktracker " + worker);
    }
    return member;
  }

  private static Writable reply(List<Command> commands) {
    return new BytesWritable(ControlProtocol.REPLIES.encode(new Reply(commands)));
  }

  private static final class Mailbox implements Consumer<Command> {
    private final List<Command> unsent = new ArrayList<>();
    private Server.@Nullable Call waiting;

    @Override
    public synchronized void accept(Command command) {
      unsent.add(command);
      if (waiting != null) {
        waiting.setDeferredResponse(takeAll());
        waiting = null;
      }
    }

    /** Hadoop ignores the result for a call that has been deferred. */
    synchronized Writable collect() {
      if (unsent.isEmpty()) {
        waiting = Server.getCurCall().get();
        waiting.deferResponse();
      }
      return takeAll();
    }

    private Writable takeAll() {
      Writable reply = reply(unsent);
      unsent.clear();
      return reply;
    }
  }
}
