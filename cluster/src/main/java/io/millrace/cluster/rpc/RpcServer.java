package io.millrace.cluster.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.cluster.wire.Secret;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/** Answers those who have the secret. A call that waits for its answer takes no thread. */
public final class RpcServer implements AutoCloseable {
  /** One protocol. It is called on a single thread, which it must not block. */
  public interface Service {
    /** A failure of either kind reaches the caller as a {@link RefusedException}. */
    CompletableFuture<byte[]> answer(byte[] request) throws IOException;
  }

  private final Secret secret;
  private final Map<Audience, Service> services;
  private final Server server;

  /** Port 0 is any free one. Hadoop's threads are daemons only if the caller's is. */
  public RpcServer(InetSocketAddress address, Secret secret, Map<Audience, Service> services)
      throws IOException {
    this.secret = secret;
    this.services = services;
    server =
        new Server(
            address.getAddress().getHostAddress(),
            address.getPort(),
            BytesWritable.class,
            /* handlerCount= */ 1,
            /* numReaders= */ 1,
            /* queueSizePerHandler= */ 10_000,
            IpcProtocol.configuration(),
            "millrace",
            new SecretToken.Passwords(secret),
            null) {
          @Override
          public Writable call(RPC.RpcKind kind, String protocol, Writable request, long received)
              throws IOException {
            return answer(request);
          }
        };
    server.start();
  }

  public InetSocketAddress address() {
    return server.getListenerAddress();
  }

  @Override
  public void close() {
    server.stop();
  }

  private Writable answer(Writable received) throws IOException {
    Envelope request = Envelope.openRequest(secret, received);
    if (request == null) {
      throw new AccessControlException("The call is not signed with the secret");
    }
    CompletableFuture<Writable> answer =
        dispatch(request).handle((body, failure) -> reply(request, body, failure));
    if (answer.isDone()) {
      return answer.join();
    }
    Server.Call call = Server.getCurCall().get();
    call.deferResponse();
    var unused = answer.thenAccept(call::setDeferredResponse);
    // Hadoop ignores the result of a call that has been deferred.
    return received;
  }

  private CompletableFuture<byte[]> dispatch(Envelope request) {
    try {
      for (Map.Entry<Audience, Service> service : services.entrySet()) {
        if (service.getKey().tag == request.tag()) {
          return service.getValue().answer(request.body());
        }
      }
      throw new IOException("This port does not serve such callers");
    } catch (IOException | RuntimeException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  private Writable reply(Envelope request, byte[] body, @Nullable Throwable failure) {
    if (failure == null) {
      return request.answer(secret, Envelope.ANSWERED, body).toWritable();
    }
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    String why = cause instanceof IOException ? cause.getMessage() : null;
    byte[] text = (why != null ? why : String.valueOf(cause)).getBytes(UTF_8);
    return request.answer(secret, Envelope.REFUSED, text).toWritable();
  }
}
