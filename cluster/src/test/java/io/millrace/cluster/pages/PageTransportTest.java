package io.millrace.cluster.pages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.millrace.cluster.wire.Daemons;
import io.millrace.cluster.wire.Secret;
import io.millrace.cluster.wire.Secrets;
import io.millrace.core.page.Page;
import io.millrace.core.page.PageFrames;
import io.millrace.core.page.PageOrigin;
import io.millrace.core.tracker.AttemptId;
import io.millrace.tasktracker.exchange.PageRequest;
import io.millrace.tasktracker.exchange.RemotePages;
import io.millrace.tasktracker.exchange.ServedPages;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;

public class PageTransportTest {
  private static final AttemptId PRODUCER = new AttemptId("job", 0, 4, 1);
  private static final PageRequest REQUEST = new PageRequest(0, PRODUCER, 2);

  @Rule public final Secrets secrets = new Secrets();
  @Rule public final Timeout timeout = Timeout.seconds(60);

  private final Set<Thread> senders = ConcurrentHashMap.newKeySet();
  private Secret secret;

  @Before
  public void makeSecret() throws IOException {
    secret = secrets.another();
  }

  private static byte[] content(int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    return bytes;
  }

  private static Page page(int size) {
    return new Page(content(size), size, 1, true);
  }

  private static PageOrigin origin(int sequence) {
    return PageOrigin.of(PRODUCER, REQUEST.partition(), sequence);
  }

  private PageServer serving(ServedPages pages) throws IOException {
    return new PageServer(
        secret,
        request -> {
          senders.add(Thread.currentThread());
          return pages;
        });
  }

  private PageServer servingSizes(int... sizes) throws IOException {
    return serving(
        outlet -> {
          for (int i = 0; i < sizes.length; i++) {
            outlet.stillWaiting();
            outlet.send(origin(i), page(sizes[i]));
          }
          return sizes.length;
        });
  }

  private static List<byte[]> fetch(PageClient client, String address) throws IOException {
    List<byte[]> pages = new ArrayList<>();
    try (RemotePages.Stream stream = client.open(address, REQUEST)) {
      for (Page page; (page = stream.next(byte[]::new)) != null; ) {
        pages.add(page.bytes());
      }
    }
    return pages;
  }

  @Test
  public void pagesArriveInOrderAndOneConnectionServesManyRequests() throws IOException {
    try (PageServer server = servingSizes(1, 3 * Page.MAX_SIZE, 70);
        PageClient client = new PageClient(secret)) {
      for (int request = 0; request < 5; request++) {
        assertThat(fetch(client, server.address()))
            .containsExactly(content(1), content(3 * Page.MAX_SIZE), content(70));
      }
      assertThat(senders).hasSize(1);
      assertThat(server.address()).startsWith(InetAddress.getLoopbackAddress().getHostAddress());
    }
  }

  @Test
  public void aConnectionLeftInMidAnswerIsNotUsedAgain() throws IOException {
    try (PageServer server = servingSizes(5, 6);
        PageClient client = new PageClient(secret)) {
      try (RemotePages.Stream stream = client.open(server.address(), REQUEST)) {
        stream.next(byte[]::new);
      }
      assertThat(fetch(client, server.address())).containsExactly(content(5), content(6));
    }
  }

  @Test
  public void theServerStaysOnlyASocketBufferAheadOfTheConsumer() throws IOException {
    int total = 2000;
    Page page = page(Page.MAX_SIZE);
    AtomicInteger sent = new AtomicInteger();
    ServedPages flood =
        outlet -> {
          for (; sent.get() < total; sent.incrementAndGet()) {
            outlet.send(origin(sent.get()), page);
          }
          return total;
        };
    try (PageServer server = serving(flood);
        PageClient client = new PageClient(secret);
        RemotePages.Stream stream = client.open(server.address(), REQUEST)) {
      int received = 0;
      for (; stream.next(byte[]::new) != null; received++) {
        assertThat(sent.get() - received).isLessThan(total / 4);
      }
      assertThat(received).isEqualTo(total);
    }
  }

  @Test
  public void aProducerThatFailsHalfwayIsNotTakenForFinished() throws IOException {
    ServedPages dropped =
        outlet -> {
          outlet.send(origin(0), page(9));
          throw new IOException("its pages have been dropped");
        };
    try (PageServer server = serving(dropped);
        PageClient client = new PageClient(secret)) {
      assertThatIOException()
          .isThrownBy(() -> fetch(client, server.address()))
          .withMessageContainingAll(server.address(), "its pages have been dropped");
    }
  }

  @Test
  public void aClientWithAnotherSecretIsRefused() throws IOException {
    try (PageServer server = servingSizes(5);
        PageClient client = new PageClient(secrets.another())) {
      assertThatIOException()
          .isThrownBy(() -> fetch(client, server.address()))
          .withMessageContaining("do not share a secret");
    }
    assertThat(senders).isEmpty();
  }

  @Test
  public void aRequestWithoutProofGetsNothingButTheChallenge() throws IOException {
    try (PageServer server = servingSizes(5);
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port(server))) {
      PageConnection connection = new PageConnection(socket);
      for (int i = 0; i < 4; i++) {
        connection.out.write(new byte[12]);
      }
      connection.writeRequest(REQUEST);

      assertThat(connection.in.readAllBytes()).hasSize(16);
    }
    assertThat(senders).isEmpty();
  }

  @Test
  public void everyTruncationAndEveryFlippedByteIsNoticed() throws Exception {
    byte[] intact = answer(2, 0, 1);
    assertThat(fetchRaw(intact)).containsExactly(content(10), content(11));

    for (int at = 0; at < intact.length; at++) {
      byte[] cut = Arrays.copyOf(intact, at);
      byte[] flipped = intact.clone();
      flipped[at] ^= (byte) (1 << (at % 8));
      assertThatIOException().isThrownBy(() -> fetchRaw(cut)).withMessageContaining("cut short");
      assertThatIOException().as("byte %d", at).isThrownBy(() -> fetchRaw(flipped));
    }
  }

  @Test
  public void aMissingOrRepeatedPageIsNoticed() {
    assertThatIOException()
        .isThrownBy(() -> fetchRaw(answer(2, 0)))
        .withMessageContaining("1 of 2 pages arrived");
    assertThatIOException()
        .isThrownBy(() -> fetchRaw(answer(2, 0, 0)))
        .withMessageContaining("not the one expected");
  }

  private static int port(PageServer server) {
    return Integer.parseInt(server.address().substring(server.address().lastIndexOf(':') + 1));
  }

  private static byte[] answer(int count, int... sequences) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(PageConnection.OPENED);
    for (int sequence : sequences) {
      bytes.write(PageConnection.PAGE);
      new PageFrames(false).write(bytes, origin(sequence), page(10 + sequence));
    }
    bytes.write(PageConnection.END);
    new DataOutputStream(bytes).writeInt(count);
    return bytes.toByteArray();
  }

  /** Fetches from a server that has the secret, answers with these bytes and hangs up. */
  private List<byte[]> fetchRaw(byte[] answer) throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket listener = new ServerSocket(0, 1, loopback);
        PageClient client = new PageClient(secret)) {
      Daemons.start(
          "damaged server",
          () -> {
            try (PageConnection connection = new PageConnection(listener.accept())) {
              connection.authenticateAsServer(secret, "localhost");
              connection.readRequest();
              connection.out.write(answer);
              connection.out.flush();
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
      return fetch(client, loopback.getHostAddress() + ":" + listener.getLocalPort());
    }
  }
}
