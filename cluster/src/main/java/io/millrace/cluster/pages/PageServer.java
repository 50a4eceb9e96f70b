package io.millrace.cluster.pages;

import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import io.millrace.cluster.wire.Daemons;
import io.millrace.cluster.wire.Secret;
import io.millrace.core.page.Page;
import io.millrace.core.page.PageOrigin;
import io.millrace.tasktracker.exchange.PageOutlet;
import io.millrace.tasktracker.exchange.PageRequest;
import io.millrace.tasktracker.exchange.ServedPages;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.io.IOUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves a tasktracker's pages on a free port, with a thread for each connection. */
public final class PageServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PageServer.class);
  private static final int BACKLOG = 1024;

  /** Finds the pages that are asked for. */
  public interface Source {
    ServedPages serve(PageRequest request) throws IOException;
  }

  private final Secret secret;
  private final String host;
  private final Source source;
  private final ServerSocket listener;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();

  /** Listens on loopback, for the processes of one machine. */
  public PageServer(Secret secret, Source source) throws IOException {
    this(secret, InetAddress.getLoopbackAddress(), PageClient.ONE_MACHINE, source);
  }

  public PageServer(Secret secret, InetAddress local, String host, Source source)
      throws IOException {
    this.host = host;
    this.secret = secret;
    this.source = source;
    listener = new ServerSocket(0, BACKLOG, local);
    Daemons.start("page listener", this::accept);
  }

  /** As {@code HOST:PORT}. */
  public String address() {
    return addressSeenFrom(InetAddress.getLoopbackAddress());
  }

  /** The same, with the given interface standing in if it listens on all. */
  public String addressSeenFrom(InetAddress outward) {
    InetAddress local = listener.getInetAddress();
    String numeric = (local.isAnyLocalAddress() ? outward : local).getHostAddress();
    return HostAndPort.fromParts(numeric, listener.getLocalPort()).toString();
  }

  @Override
  public void close() {
    IOUtils.closeStream(listener);
    sockets.forEach(IOUtils::closeSocket);
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        Socket socket = listener.accept();
        sockets.add(socket);
        Daemons.start("page sender", () -> attend(socket));
      } catch (IOException | OutOfMemoryError e) {
        if (!listener.isClosed()) {
          // A lack of descriptors or threads passes.
          LOG.warn("Cannot take a connection at {}: {}", address(), e.toString());
          Uninterruptibles.sleepUninterruptibly(1, TimeUnit.SECONDS);
        }
      }
    }
  }

  private void attend(Socket socket) {
    try (socket) {
      PageConnection connection = new PageConnection(socket);
      connection.authenticateAsServer(secret, host);
      while (!listener.isClosed()) {
        answer(connection, connection.readRequest());
      }
    } catch (IOException | InterruptedException e) {
      LOG.debug("The connection from {} has ended: {}", socket.getInetAddress(), e.toString());
    } finally {
      sockets.remove(socket);
    }
  }

  private void answer(PageConnection connection, PageRequest request)
      throws IOException, InterruptedException {
    var out = connection.out;
    try {
      ServedPages pages = source.serve(request);
      out.write(PageConnection.OPENED);
      Outlet outlet = new Outlet(connection);
      outlet.end(pages.sendTo(outlet));
      if (request.partitionsAhead() > 0) {
        pages.sendAhead(outlet);
        outlet.end(outlet.partitionsAhead);
      }
    } catch (IOException e) {
      // If it is the connection that failed, so does this.
      out.write(PageConnection.FAILED);
      out.writeUTF(String.valueOf(e.getMessage()));
    }
    out.flush();
  }

  /** Holds small pages back, so that a whole answer often takes one write. */
  private static final class Outlet implements PageOutlet {
    private final PageConnection connection;
    int partitionsAhead;

    Outlet(PageConnection connection) {
      this.connection = connection;
    }

    @Override
    public void send(PageOrigin origin, Page page) throws IOException {
      connection.out.write(PageConnection.PAGE);
      connection.frames.write(connection.out, origin, page);
    }

    @Override
    public void stillWaiting() throws IOException {
      connection.out.write(PageConnection.WAITING);
      flush();
    }

    @Override
    public void flush() throws IOException {
      connection.out.flush();
    }

    @Override
    public void nextPartition(int pages) throws IOException {
      partitionsAhead++;
      connection.out.write(PageConnection.OPENED);
      connection.out.writeInt(pages);
    }

    void end(int count) throws IOException {
      connection.out.write(PageConnection.END);
      connection.out.writeInt(count);
    }
  }
}
