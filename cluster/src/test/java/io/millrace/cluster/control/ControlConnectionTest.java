package io.millrace.cluster.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.millrace.cluster.rpc.RemoteMethods;
import io.millrace.cluster.rpc.UnreachableException;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.Worker;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;

public class ControlConnectionTest {
  private static final Worker WORKER = new Worker("w", "localhost", "/rack", 1, "", null);
  private static final Applicant APPLICANT = new Applicant(WORKER, 1, null);
  private static final Duration LONG = Duration.ofMinutes(1);

  @Rule public final Timeout timeout = Timeout.seconds(60);

  private final CompletableFuture<Consumer<Command>> admitted = new CompletableFuture<>();
  private final CompletableFuture<Throwable> broken = new CompletableFuture<>();
  private final BlockingQueue<String> dropped = new LinkedBlockingQueue<>();
  private final BlockingQueue<Report> reports = new LinkedBlockingQueue<>();
  private final BlockingQueue<Command> commands = new LinkedBlockingQueue<>();

  private ControlServer server(Duration patience) {
    return new ControlServer(
        new ControlServer.Admission() {
          @Override
          public Consumer<Report> admit(Applicant applicant, Consumer<Command> connection) {
            admitted.complete(connection);
            return reports::add;
          }

          @Override
          public void dropped(Worker worker, String reason) {
            dropped.add(worker.id() + ": " + reason);
          }
        },
        patience);
  }

  private static byte[] call(ControlServer server, byte[] request)
      throws IOException, InterruptedException {
    try {
      return server.answer(request).get();
    } catch (ExecutionException e) {
      throw new IOException(e);
    }
  }

  private static UnreachableException outage() {
    return new UnreachableException("cut off", new IOException());
  }

  @Test
  public void eachMessageArrivesOnceAndInOrderThoughCallsAreLostAndRepeated() throws Exception {
    ControlServer server = server(LONG);
    AtomicInteger calls = new AtomicInteger();
    AtomicInteger faults = new AtomicInteger();
    RemoteMethods.Line faulty =
        request -> {
          byte[] answer = call(server, request);
          int number = calls.getAndIncrement();
          if (number % 17 == 5) {
            faults.incrementAndGet();
            throw outage();
          }
          return number % 3 == 1 ? call(server, request) : answer;
        };
    try (ControlClient client = new ControlClient(faulty)) {
      client.join(APPLICANT, commands::add, broken::complete);
      int sent = 0;
      // Bursts of every size, so that some find a call waiting and some wait for one.
      for (int burst = 1; burst < 30; burst++) {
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
    assertThat(faults).hasValueGreaterThan(2);
    assertThat(broken).isNotDone();
  }

  @Test
  public void aWorkerThatIsCutOffStopsBeforeTheJobtrackerGivesItUp() throws Exception {
    ControlServer server = server(Duration.ofSeconds(1));
    AtomicBoolean cut = new AtomicBoolean();
    RemoteMethods.Line line =
        request -> {
          if (cut.getAndSet(true)) {
            throw outage();
          }
          return call(server, request);
        };
    try (ControlClient client = new ControlClient(line)) {
      client.join(APPLICANT, commands::add, broken::complete);
      assertThat(broken.get()).hasMessageContaining("Nothing was heard from the jobtracker");
    }
    for (long millis = 0; millis < 1000; millis += server.tickMillis()) {
      server.tick();
    }
    assertThat(dropped).isEmpty();
    server.tick();
    server.tick();
    assertThat(dropped).containsExactly("w: it was silent for 1.0 s");
  }

  @Test
  public void aPermissionThatArrivesAfterTheLeaseIsNotObeyed() throws Exception {
    ControlServer server = server(Duration.ofMillis(300));
    CompletableFuture<Thread> receiver = new CompletableFuture<>();
    RemoteMethods.Line suspended =
        request -> {
          byte[] answer = call(server, request);
          if (!ControlProtocol.REPLIES.decode(answer).commands().isEmpty()) {
            receiver.complete(Thread.currentThread());
            broken.join();
          }
          return answer;
        };
    try (ControlClient client = new ControlClient(suspended)) {
      client.join(APPLICANT, commands::add, broken::complete);
      admitted.get().accept(new Command.GrantCommit(new AttemptId("job", 0, 0, 0)));
      receiver.get().join();
    }
    assertThat(commands).isEmpty();
  }

  @Test
  public void aWorkerThatWasGivenUpLearnsItAtOnceAndItsReportsAreRefused() throws Exception {
    ControlServer server = server(LONG);
    try (ControlClient client = new ControlClient(request -> call(server, request))) {
      client.join(APPLICANT, commands::add, broken::complete);
      server.drop("w", "test");
      client.report(new Report.JobClosed("job"));

      assertThat(broken.get()).hasMessageContaining("knows no tasktracker w");
    }
    assertThat(reports).isEmpty();
  }

  @Test
  public void joiningAgainGivesTheFormerIdUp() throws Exception {
    ControlServer server = server(LONG);
    Worker again = new Worker("w2", "localhost", "/rack", 1, "", null);
    for (Applicant applicant : List.of(APPLICANT, new Applicant(again, 1, "w"))) {
      try (ControlClient client = new ControlClient(request -> call(server, request))) {
        client.join(applicant, commands::add, broken::complete);
      }
    }
    assertThat(dropped).singleElement().asString().startsWith("w: ");
  }

  @Test
  public void aWorkerOfAnotherVersionIsToldSo() {
    int version = ControlProtocol.REPLIES.version();
    byte[] otherRequests =
        ControlProtocol.REQUESTS.encode(new ControlProtocol.Join(APPLICANT, version));
    otherRequests[0] ^= 1;
    byte[] otherReplies =
        ControlProtocol.REQUESTS.encode(new ControlProtocol.Join(APPLICANT, version + 1));

    for (byte[] join : List.of(otherRequests, otherReplies)) {
      assertThatIOException()
          .isThrownBy(() -> call(server(LONG), join))
          .withMessageContaining("another version of Millrace");
    }
    assertThat(admitted).isNotDone();
  }
}
