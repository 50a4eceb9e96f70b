package io.millrace.cluster.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.cluster.wire.Secret;
import io.millrace.cluster.wire.Secrets;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.retry.RetryPolicies;
import org.apache.hadoop.ipc.Client;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;

public class RpcTest {
  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
  private static final byte[] QUESTION = {1, 2, 3};

  @Rule public final Secrets secrets = new Secrets();
  @Rule public final Timeout timeout = Timeout.seconds(60);

  private final AtomicInteger served = new AtomicInteger();
  private Secret secret;
  private RpcServer server;

  public interface Older {
    @Nullable String echo(@Nullable String text) throws IOException, InterruptedException;
  }

  public interface Newer {
    String echo(String text, int times) throws IOException, InterruptedException;
  }

  @Before
  public void listen() throws IOException {
    secret = secrets.another();
    RpcServer.Service counting =
        request -> {
          served.incrementAndGet();
          return CompletableFuture.completedFuture(request);
        };
    Older echo =
        text -> {
          if ("no".equals(text)) {
            throw new IOException("Not that");
          }
          return text;
        };
    RpcServer.Service methods = new RemoteMethods<>(Older.class).service(echo, Runnable::run);
    server =
        new RpcServer(ANY_PORT, secret, Map.of(Audience.CONTROL, counting, Audience.JOBS, methods));
  }

  @After
  public void stop() {
    server.close();
  }

  @Test
  public void argumentsResultsAndRefusalsComeThrough() throws Exception {
    try (RpcClient client = client(secret)) {
      Older remote =
          new RemoteMethods<>(Older.class).proxy(call -> client.call(Audience.JOBS, call));

      assertThat(remote.echo("é")).isEqualTo("é");
      assertThat(remote.echo(null)).isNull();
      assertThatThrownBy(() -> remote.echo("no"))
          .isInstanceOf(RefusedException.class)
          .hasMessage("Not that");
    }
    assertThat(UserGroupInformation.isSecurityEnabled()).isFalse();
  }

  @Test
  public void aCallerOfAnotherVersionIsToldSo() {
    try (RpcClient client = client(secret)) {
      Newer remote =
          new RemoteMethods<>(Newer.class).proxy(call -> client.call(Audience.JOBS, call));

      assertThatThrownBy(() -> remote.echo("a", 2))
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("another version of Millrace");
    }
  }

  @Test
  public void anotherSecretIsRefusedByTheNameOfItsFile() throws IOException {
    Secret other = secrets.another();
    try (RpcClient client = client(other)) {
      assertThatThrownBy(() -> client.call(Audience.CONTROL, QUESTION))
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("refuses the secret in " + other.file());
    }
    assertThat(served).hasValue(0);
  }

  @Test
  public void anAnonymousCallerIsRefused() {
    assertThatIOException()
        .isThrownBy(() -> callDirectly(UserGroupInformation.createRemoteUser("millrace")))
        .withMessageContaining("SIMPLE authentication is not enabled");
    assertThat(served).hasValue(0);
  }

  @Test
  public void anUnsignedCallIsRefusedOnAnAuthenticatedConnectionToo() {
    assertThatIOException()
        .isThrownBy(() -> callDirectly(SecretToken.bearer(secret)))
        .withMessageContaining("not signed");
    assertThat(served).hasValue(0);
  }

  @Test
  public void aServerWithoutTheSecretIsNotBelieved() throws IOException {
    Server open =
        new Server("127.0.0.1", 0, BytesWritable.class, 1, new Configuration(false)) {
          @Override
          public Writable call(RPC.RpcKind kind, String protocol, Writable request, long received) {
            return request;
          }
        };
    open.start();
    try (RpcClient client = new RpcClient(open.getListenerAddress(), secret, Duration.ZERO)) {
      assertThatThrownBy(() -> client.call(Audience.CONTROL, QUESTION))
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("does not have the secret");
    } finally {
      open.stop();
    }
  }

  @Test
  public void anOversizedMessageIsRefusedByItsSenderAndByTheServer() throws Exception {
    try (RpcClient client = client(secret);
        Socket raw = new Socket(server.address().getAddress(), server.address().getPort())) {
      assertThatThrownBy(() -> client.call(Audience.CONTROL, new byte[RpcClient.MAX_REQUEST + 1]))
          .isInstanceOf(RefusedException.class)
          .hasMessageContainingAll("too large", "" + RpcClient.MAX_REQUEST);

      DataOutputStream out = new DataOutputStream(raw.getOutputStream());
      out.write(new byte[] {'h', 'r', 'p', 'c', 9, 0, -33});
      out.writeInt(Integer.MAX_VALUE);
      assertThat(raw.getInputStream().read()).isEqualTo(-1);

      assertThat(client.call(Audience.CONTROL, QUESTION)).isEqualTo(QUESTION);
    }
  }

  @Test
  public void aPortThatNeverAnswersIsGivenUp() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        RpcClient client =
            new RpcClient(
                (InetSocketAddress) silent.getLocalSocketAddress(),
                secret,
                Duration.ofMillis(100))) {
      assertThatThrownBy(() -> client.call(Audience.CONTROL, QUESTION))
          .isInstanceOf(UnreachableException.class)
          .hasMessageContainingAll("Cannot reach the jobtracker", ":" + silent.getLocalPort());
    }
  }

  private RpcClient client(Secret shown) {
    return new RpcClient(server.address(), shown, Duration.ofSeconds(30));
  }

  private void callDirectly(UserGroupInformation user) throws Exception {
    Configuration conf = new Configuration(false);
    try (Client client = new Client(BytesWritable.class, conf)) {
      var connection =
          new Client.ConnectionId(
              server.address(), IpcProtocol.class, user, 0, RetryPolicies.TRY_ONCE_THEN_FAIL, conf);
      client.call(RPC.RpcKind.RPC_BUILTIN, new BytesWritable(new byte[80]), connection, null);
    }
  }
}
