package io.millrace.cluster.pages;

import io.millrace.cluster.wire.Addresses;
import io.millrace.cluster.wire.Secret;
import io.millrace.core.page.Page;
import io.millrace.core.page.PageAllocator;
import io.millrace.core.page.PageOrigin;
import io.millrace.tasktracker.exchange.PageRequest;
import io.millrace.tasktracker.exchange.RemotePages;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Fetches pages, and keeps each connection for the next request. Safe for many threads. */
public final class PageClient implements RemotePages, AutoCloseable {
  /** The host name that the processes of an embedded job give each other. */
  static final String ONE_MACHINE = "localhost";

  private static final long MAX_IDLE_NANOS = TimeUnit.MINUTES.toNanos(2);

  /** Bytes that have arrived, as they were on the wire. */
  public record Traffic(long fromAll, long fromOtherHosts) {}

  private final Secret secret;
  private final String host;

  /** The one that was used last comes first. */
  private final Map<String, Deque<PageConnection>> idle = new HashMap<>();

  private long sweptAt = System.nanoTime();

  @SuppressWarnings("ThreadLocalUsage") // A process has one client, and each attempt a new thread.
  private final ThreadLocal<Traffic> traffic = ThreadLocal.withInitial(() -> new Traffic(0, 0));

  public PageClient(Secret secret) {
    this(secret, ONE_MACHINE);
  }

  public PageClient(Secret secret, String host) {
    this.secret = secret;
    this.host = host;
  }

  public Traffic trafficOfThisThread() {
    return traffic.get();
  }

  @Override
  public Stream open(String address, PageRequest request) throws IOException {
    Fetch fetch = new Fetch(address, request);
    try {
      fetch.begin();
      return fetch;
    } catch (IOException e) {
      throw fetch.failure(e);
    }
  }

  @Override
  public synchronized void close() {
    idle.values().forEach(connections -> connections.forEach(IOUtils::closeStream));
    idle.clear();
  }

  private synchronized @Nullable PageConnection takeIdle(String address) {
    Deque<PageConnection> connections = idle.get(address);
    return connections == null ? null : connections.poll();
  }

  /** Also closes those that have been idle for long, as all to a dead tasktracker end up. */
  private synchronized void keepIdle(String address, PageConnection connection) {
    long now = System.nanoTime();
    connection.idleSince = now;
    idle.computeIfAbsent(address, none -> new ArrayDeque<>()).push(connection);
    if (now - sweptAt > MAX_IDLE_NANOS) {
      sweptAt = now;
      for (Deque<PageConnection> connections : idle.values()) {
        while (!connections.isEmpty() && now - connections.getLast().idleSince > MAX_IDLE_NANOS) {
          IOUtils.closeStream(connections.removeLast());
        }
      }
      idle.values().removeIf(Deque::isEmpty);
    }
  }

  private PageConnection connect(String address) throws IOException {
    // A channel's socket, unlike a plain one, gives way to an interrupt.
    Socket socket = SocketChannel.open().socket();
    try {
      socket.connect(Addresses.parse(address), PageConnection.SILENCE_MILLIS);
      PageConnection connection = new PageConnection(socket);
      connection.authenticateAsClient(secret, host);
      return connection;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  private final class Fetch implements Stream {
    private final String address;
    private final PageRequest request;
    private @Nullable PageConnection connection;
    private int received;
    private boolean complete;
    private long bytesBefore;
    private final List<List<Page>> ahead = new ArrayList<>();

    Fetch(String address, PageRequest request) {
      this.address = address;
      this.request = request;
    }

    void begin() throws IOException {
      PageConnection reused = takeIdle(address);
      if (reused != null) {
        try {
          ask(reused);
          return;
        } catch (EOFException | SocketException closedWhileIdle) {
          close();
        }
      }
      ask(connect(address));
    }

    private void ask(PageConnection open) throws IOException {
      connection = open;
      bytesBefore = open.bytesReceived();
      open.writeRequest(request);
      expect(readTag(open) == PageConnection.OPENED);
    }

    @Override
    public List<List<Page>> ahead() {
      return ahead;
    }

    @Override
    public @Nullable Page next(PageAllocator allocator) throws IOException {
      try {
        return complete ? null : read(allocator);
      } catch (IOException e) {
        throw failure(e);
      }
    }

    private @Nullable Page read(PageAllocator allocator) throws IOException {
      PageConnection open = connection;
      if (open == null) {
        throw new IOException("the stream is closed");
      }
      int tag = readTag(open);
      if (tag == PageConnection.PAGE) {
        PageOrigin expected =
            PageOrigin.of(
                request.producer(), request.partition(), request.firstPage() + received++);
        return open.frames.read(open.in, expected, allocator);
      }
      expect(tag == PageConnection.END);
      int sent = open.in.readInt();
      if (sent != received) {
        throw new IOException(received + " of " + sent + " pages arrived");
      }
      if (request.partitionsAhead() > 0) {
        readAhead(open);
      }
      complete = true;
      release(open);
      keepIdle(address, open);
      return null;
    }

    private void readAhead(PageConnection open) throws IOException {
      int tag;
      while ((tag = readTag(open)) == PageConnection.OPENED) {
        int partition = request.partition() + 1 + ahead.size();
        List<Page> pages = new ArrayList<>(0);
        int count = open.in.readInt();
        expect(count >= 0);
        while (pages.size() < count) {
          expect(readTag(open) == PageConnection.PAGE);
          PageOrigin expected = PageOrigin.of(request.producer(), partition, pages.size());
          pages.add(open.frames.read(open.in, expected, byte[]::new));
        }
        ahead.add(pages);
      }
      expect(tag == PageConnection.END && open.in.readInt() == ahead.size());
    }

    private void expect(boolean intact) throws IOException {
      if (!intact) {
        throw new IOException("the stream is damaged");
      }
    }

    private void release(PageConnection open) {
      long bytes = open.bytesReceived() - bytesBefore;
      Traffic before = traffic.get();
      traffic.set(
          new Traffic(
              before.fromAll + bytes, before.fromOtherHosts + (open.leavesHost ? bytes : 0)));
      connection = null;
    }

    private int readTag(PageConnection open) throws IOException {
      int tag;
      do {
        tag = open.in.readUnsignedByte();
      } while (tag == PageConnection.WAITING);
      if (tag == PageConnection.FAILED) {
        throw new IOException(open.in.readUTF());
      }
      return tag;
    }

    IOException failure(IOException cause) {
      close();
      String why = cause instanceof EOFException ? "the stream is cut short" : cause.getMessage();
      return new IOException("Cannot fetch pages from " + address + ": " + why, cause);
    }

    /** A connection in the middle of an answer is of no use to the next request. */
    @Override
    public void close() {
      PageConnection open = connection;
      if (open != null) {
        release(open);
        IOUtils.closeStream(open);
      }
    }
  }
}
