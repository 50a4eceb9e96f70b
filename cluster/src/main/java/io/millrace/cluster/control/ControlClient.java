package io.millrace.cluster.control;

import io.millrace.cluster.control.ControlProtocol.AwaitCommands;
import io.millrace.cluster.control.ControlProtocol.Join;
import io.millrace.cluster.control.ControlProtocol.Request;
import io.millrace.cluster.control.ControlProtocol.Tell;
import io.millrace.cluster.wire.Daemons;
import io.millrace.cluster.wire.Secret;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.Worker;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.retry.RetryPolicies;
import org.apache.hadoop.ipc.Client;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.net.StandardSocketFactory;

/** A tasktracker's end of its control connection. */
public final class ControlClient implements AutoCloseable {
  private interface Step {
    void run() throws IOException, InterruptedException;
  }

  private final Client client;
  private final Client.ConnectionId connection;
  private final BlockingQueue<Report> unsent = new LinkedBlockingQueue<>();
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private volatile boolean closed;

  /** Connects only at {@link #join}. */
  public ControlClient(InetSocketAddress server, Secret secret) {
    Configuration conf = ControlProtocol.configuration();
    client = new Client(BytesWritable.class, conf, new StandardSocketFactory());
    connection =
        new Client.ConnectionId(
            server,
            ControlProtocol.class,
            ControlToken.bearer(secret),
            /* rpcTimeout= */ 0,
            RetryPolicies.TRY_ONCE_THEN_FAIL,
            conf);
  }

  /**
   * Joins the jobtracker, and from then on delivers its commands in order on a thread of its own.
   *
   * @param onBreak told if the connection or a command fails, after which the worker must end
   * @throws IOException if the secret, the version or the worker is refused
   */
  public void join(Worker worker, Consumer<Command> commands, Consumer<Throwable> onBreak)
      throws IOException {
    call(new Join(worker));
    repeat("commands", () -> call(new AwaitCommands(worker.id())).forEach(commands), onBreak);
    repeat(
        "reports",
        () -> {
          List<Report> reports = new ArrayList<>(List.of(unsent.take()));
          unsent.drainTo(reports);
          call(new Tell(worker.id(), reports));
        },
        onBreak);
  }

  /** Never blocks. */
  public void report(Report report) {
    unsent.add(report);
  }

  @Override
  public void close() {
    closed = true;
    threads.forEach(Thread::interrupt);
    client.stop();
  }

  private void repeat(String name, Step step, Consumer<Throwable> onBreak) {
    Runnable loop =
        () -> {
          try {
            while (!closed) {
              step.run();
            }
          } catch (IOException | InterruptedException | RuntimeException | Error e) {
            if (!closed) {
              onBreak.accept(e);
            }
          }
        };
    threads.add(Daemons.start(name, loop));
  }

  private List<Command> call(Request request) throws IOException {
    var sent = new BytesWritable(ControlProtocol.REQUESTS.encode(request));
    var reply = (BytesWritable) client.call(RPC.RpcKind.RPC_BUILTIN, sent, connection, null);
    return ControlProtocol.REPLIES.decode(reply.copyBytes()).commands();
  }
}
