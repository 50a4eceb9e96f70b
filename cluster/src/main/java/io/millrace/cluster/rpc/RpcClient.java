package io.millrace.cluster.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import io.millrace.cluster.wire.Addresses;
import io.millrace.cluster.wire.Secret;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import javax.security.sasl.SaslException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.retry.RetryPolicies;
import org.apache.hadoop.ipc.Client;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.net.StandardSocketFactory;
import org.apache.hadoop.security.AccessControlException;

/** Calls a jobtracker's port, and connects again after a failure. Safe for many threads. */
public final class RpcClient implements AutoCloseable {
  /** The largest request, in bytes. */
  public static final int MAX_REQUEST = Envelope.MAX_BODY;

  private final String name;
  private final Secret secret;
  private final Client client;
  private final Client.ConnectionId connection;
  private final long caller = new SecureRandom().nextLong();
  private final AtomicLong calls = new AtomicLong();

  /**
   * Connects only at the first call.
   *
   * @param silence after which the server counts as unreachable; zero to wait for ever
   */
  public RpcClient(InetSocketAddress server, Secret secret, Duration silence) {
    name = Addresses.text(server);
    this.secret = secret;
    Configuration conf = IpcProtocol.configuration();
    client = new Client(BytesWritable.class, conf, new StandardSocketFactory());
    connection =
        new Client.ConnectionId(
            server,
            IpcProtocol.class,
            SecretToken.bearer(secret),
            (int) silence.toMillis(),
            RetryPolicies.TRY_ONCE_THEN_FAIL,
            conf);
  }

  /** Sends a request once, and returns its answer. */
  public byte[] call(Audience audience, byte[] body)
      throws RefusedException, UnreachableException, InterruptedException {
    if (body.length > MAX_REQUEST) {
      throw new RefusedException(
          "A message of " + body.length + " bytes is too large: the limit is " + MAX_REQUEST);
    }
    Envelope request =
        Envelope.request(secret, caller, calls.incrementAndGet(), audience.tag, body);
    Envelope answer = request.openAnswer(secret, send(request));
    if (answer == null) {
      throw new RefusedException("Whatever answers at " + name + " does not have the secret");
    } else if (answer.tag() == Envelope.REFUSED) {
      throw new RefusedException(new String(answer.body(), UTF_8));
    }
    return answer.body();
  }

  @Override
  public void close() {
    client.stop();
  }

  private Writable send(Envelope request)
      throws RefusedException, UnreachableException, InterruptedException {
    try {
      return client.call(RPC.RpcKind.RPC_BUILTIN, request.toWritable(), connection, null);
    } catch (IOException e) {
      if (Thread.interrupted()) {
        throw new InterruptedException("Interrupted during a call to " + name);
      }
      Throwable root = Throwables.getRootCause(e);
      if (root instanceof RemoteException remote
          && SaslException.class.getName().equals(remote.getClassName())) {
        throw new RefusedException(
            "The jobtracker at "
                + name
                + " refuses the secret in "
                + secret.file()
                + ". Copy the file from the jobtracker's millrace.home");
      } else if (root instanceof RemoteException || root instanceof AccessControlException) {
        throw new RefusedException(name + " is no Millrace jobtracker: " + root.getMessage());
      }
      String why = root.getMessage() != null ? root.getMessage() : "the connection was closed";
      throw new UnreachableException(
          "Cannot reach the jobtracker at "
              + name
              + ": "
              + (root instanceof UnknownHostException ? "unknown host" : why),
          e);
    }
  }
}
