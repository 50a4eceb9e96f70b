package io.millrace.cluster.pages;

import io.millrace.cluster.wire.Secret;
import io.millrace.core.page.Page;
import io.millrace.core.page.PageAllocator;
import io.millrace.core.page.PageOrigin;
import io.millrace.tasktracker.exchange.PageRequest;
import io.millrace.tasktracker.exchange.RemotePages;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Fetches pages, and keeps each connection for the next request. Safe for many threads. */
public final class PageClient implements RemotePages, AutoCloseable {
  private final Secret secret;
  private final Map<String, Queue<PageConnection>> idle = new ConcurrentHashMap<>();

  public PageClient(Secret secret) {
    this.secret = secret;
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
  public void close() {
    for (Queue<PageConnection> connections : idle.values()) {
      connections.forEach(IOUtils::closeStream);
    }
  }

  private Queue<PageConnection> idle(String address) {
    return idle.computeIfAbsent(address, none -> new ConcurrentLinkedQueue<>());
  }

  private PageConnection connect(String address) throws IOException {
    int colon = address.lastIndexOf(':');
    // A channel's socket, unlike a plain one, gives way to an interrupt.
    Socket socket = SocketChannel.open().socket();
    try {
      socket.connect(
          new InetSocketAddress(
              address.substring(0, colon), Integer.parseInt(address.substring(colon + 1))),
          PageConnection.SILENCE_MILLIS);
      PageConnection connection = new PageConnection(socket);
      connection.authenticateAsClient(secret);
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

    Fetch(String address, PageRequest request) {
      this.address = address;
      this.request = request;
    }

    void begin() throws IOException {
      PageConnection reused = idle(address).poll();
      PageConnection open = reused != null ? reused : connect(address);
      connection = open;
      open.writeRequest(request);
      if (readTag(open) != PageConnection.OPENED) {
        throw new IOException("the stream is damaged");
      }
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
      } else if (tag != PageConnection.END) {
        throw new IOException("the stream is damaged");
      }
      int sent = open.in.readInt();
      if (sent != received) {
        throw new IOException(received + " of " + sent + " pages arrived");
      }
      complete = true;
      connection = null;
      idle(address).add(open);
      return null;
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
      IOUtils.closeStream(connection);
      connection = null;
    }
  }
}
