package io.millrace.cluster.pages;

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
import org.apache.hadoop.io.IOUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves a tasktracker's pages on a free loopback port, with a thread for each connection. */
public final class PageServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PageServer.class);
  private static final int BACKLOG = 1024;

  /** Finds the pages that are asked for. */
  public interface Source {
    ServedPages serve(PageRequest request) throws IOException;
  }

  private final Secret secret;
  private final Source source;
  private final ServerSocket listener;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();

  public PageServer(Secret secret, Source source) throws IOException {
    this.secret = secret;
    this.source = source;
    listener = new ServerSocket(0, BACKLOG, InetAddress.getLoopbackAddress());
    Daemons.start("page listener", this::accept);
  }

  /** As {@code HOST:PORT}. */
  public String address() {
    return listener.getInetAddress().getHostAddress() + ":" + listener.getLocalPort();
  }

  @Override
  public void close() {
    IOUtils.closeStream(listener);
    sockets.forEach(IOUtils::closeSocket);
  }

  private void accept() {
    try (listener) {
      while (true) {
        Socket socket = listener.accept();
        sockets.add(socket);
        Daemons.start("page sender", () -> attend(socket));
      }
    } catch (IOException e) {
      LOG.debug("No more pages are served at {}: {}", address(), e.toString());
    }
  }

  private void attend(Socket socket) {
    try (socket) {
      PageConnection connection = new PageConnection(socket);
      connection.authenticateAsServer(secret);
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
      out.flush();
      int count = pages.sendTo(outlet(connection));
      out.write(PageConnection.END);
      out.writeInt(count);
    } catch (IOException e) {
      // If it is the connection that failed, so does this.
      out.write(PageConnection.FAILED);
      out.writeUTF(String.valueOf(e.getMessage()));
    }
    out.flush();
  }

  private static PageOutlet outlet(PageConnection connection) {
    return new PageOutlet() {
      @Override
      public void send(PageOrigin origin, Page page) throws IOException {
        connection.out.write(PageConnection.PAGE);
        connection.frames.write(connection.out, origin, page);
        connection.out.flush();
      }

      @Override
      public void stillWaiting() throws IOException {
        connection.out.write(PageConnection.WAITING);
        connection.out.flush();
      }
    };
  }
}
