package io.millrace.cluster.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.millrace.cluster.wire.Secret;
import io.millrace.cluster.wire.Secrets;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.Worker;
import java.io.IOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.retry.RetryPolicies;
import org.apache.hadoop.ipc.Client;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;

public class ControlConnectionTest {
  private static final Worker WORKER = new Worker("w", "localhost", "/rack", 1, "", "job");

  @Rule public final Secrets secrets = new Secrets();
  @Rule public final Timeout timeout = Timeout.seconds(60);

  private final CompletableFuture<Consumer<Command>> admitted = new CompletableFuture<>();
  private final CompletableFuture<Throwable> broken = new CompletableFuture<>();
  private final BlockingQueue<Report> reports = new LinkedBlockingQueue<>();
  private final BlockingQueue<Command> commands = new LinkedBlockingQueue<>();
  private Secret secret;
  private ControlServer server;

  @Before
  public void listen() throws IOException {
    secret = secrets.another();
    server =
        new ControlServer(
            secret,
            (worker, connection) -> {
              admitted.complete(connection);
              return reports::add;
            });
  }

  @After
  public void stop() {
    server.close();
  }

  @Test
  public void commandsAndReportsArriveInOrder() throws Exception {
    try (ControlClient client = new ControlClient(server.address(), secret)) {
      client.join(WORKER, commands::add, broken::complete);
      int sent = 0;
      // Bursts of every size, so that some find a call waiting and some wait for one.
      for (int burst = 1; burst < 60; burst++) {
        for (int i = 0; i < burst; i++) {
          admitted.get().accept(new Command.ReleaseOutput("job", sent + i));
          client.report(new Report.JobClosed("job" + (sent + i)));
        }
        for (int end = sent + burst; sent < end; sent++) {
          assertThat(commands.take()).isEqualTo(new Command.ReleaseOutput("job", sent));
          assertThat(reports.take()).isEqualTo(new Report.JobClosed("job" + sent));
        }
      }
    }
    assertThat(broken).isNotDone();
  }

  @Test
  public void aWorkerLearnsThatItsJobtrackerIsGone() throws Exception {
    try (ControlClient client = new ControlClient(server.address(), secret)) {
      client.join(WORKER, commands::add, broken::complete);
      server.close();

      assertThat(broken.get()).isInstanceOf(IOException.class);
    }
  }

  @Test
  public void thePortIsOnLoopbackAndTheProcessStaysWithoutKerberos() {
    assertThat(server.address().getAddress().isLoopbackAddress()).isTrue();
    assertThat(UserGroupInformation.isSecurityEnabled()).isFalse();
  }

  @Test
  public void aWorkerWithAnotherSecretIsRefused() throws IOException {
    try (ControlClient client = new ControlClient(server.address(), secrets.another())) {
      assertThatIOException()
          .isThrownBy(() -> client.join(WORKER, commands::add, broken::complete))
          .withMessageContaining("DIGEST-MD5");
    }
    assertThat(admitted).isNotDone();
  }

  @Test
  public void anAnonymousCallerIsRefused() {
    byte[] join = ControlProtocol.REQUESTS.encode(new ControlProtocol.Join(WORKER));

    assertThatIOException()
        .isThrownBy(() -> call(UserGroupInformation.createRemoteUser("millrace"), join))
        .withMessageContaining("SIMPLE authentication is not enabled");
    assertThat(admitted).isNotDone();
  }

  @Test
  public void aWorkerOfAnotherVersionIsToldSo() {
    byte[] join = ControlProtocol.REQUESTS.encode(new ControlProtocol.Join(WORKER));
    join[0] ^= 1;

    assertThatIOException()
        .isThrownBy(() -> call(ControlToken.bearer(secret), join))
        .withMessageContaining("another version of Millrace");
    assertThat(admitted).isNotDone();
  }

  private void call(UserGroupInformation user, byte[] request) throws Exception {
    Configuration conf = new Configuration(false);
    try (Client client = new Client(BytesWritable.class, conf)) {
      var connection =
          new Client.ConnectionId(
              server.address(),
              ControlProtocol.class,
              user,
              0,
              RetryPolicies.TRY_ONCE_THEN_FAIL,
              conf);
      client.call(RPC.RpcKind.RPC_BUILTIN, new BytesWritable(request), connection, null);
    }
  }
}
