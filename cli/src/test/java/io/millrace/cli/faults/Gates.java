package io.millrace.cli.faults;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Ints;
import io.millrace.cluster.wire.Daemons;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.io.IOUtils;

/** Hears of each step of one job, and lets it pass unless a rule's pattern matches its name. */
final class Gates implements AutoCloseable {
  static final int PATIENCE_SECONDS = 30;

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<String> steps = new ArrayList<>();
  private final List<Long> pids = new ArrayList<>();
  private final List<Hold> waiting = new ArrayList<>();
  private final List<Socket> held = new ArrayList<>();
  private final Map<String, Integer> refusalsLeft = new HashMap<>();

  private record Arrival(Socket socket, long pid, int earlier) {}

  /** Stops one thread at one step. */
  final class Hold {
    private final String pattern;
    private final CompletableFuture<Arrival> arrival = new CompletableFuture<>();
    private int toSkip;

    private Hold(String pattern, int toSkip) {
      this.pattern = pattern;
      this.toSkip = toSkip;
    }

    /** Returns the process that has arrived. */
    long await() throws Exception {
      return arrived().pid;
    }

    void release() throws Exception {
      answer(arrived().socket, arrived().earlier);
    }

    /** Waits until the engine has stopped the thread. */
    void awaitStop() throws Exception {
      assertThat(arrived().socket.getInputStream().read()).isEqualTo(-1);
    }

    private Arrival arrived() throws Exception {
      try {
        return arrival.get(PATIENCE_SECONDS, SECONDS);
      } catch (TimeoutException e) {
        throw new AssertionError("Nobody reached '" + pattern + "' in " + reached(".*"), e);
      }
    }
  }

  Gates() throws IOException {
    Daemons.start("gates", this::listen);
  }

  int port() {
    return listener.getLocalPort();
  }

  /** Holds the next match that no earlier hold takes. */
  Hold hold(String pattern) {
    return holdAfter(0, pattern);
  }

  synchronized Hold holdAfter(int matches, String pattern) {
    Hold hold = new Hold(pattern, matches);
    waiting.add(hold);
    return hold;
  }

  /** Answers this many matches with a full disk. */
  synchronized void refuse(String pattern, int times) {
    refusalsLeft.put(pattern, times);
  }

  synchronized List<String> reached(String pattern) {
    return steps.stream().filter(step -> step.matches(pattern)).toList();
  }

  /** The process of each match, in order. */
  synchronized List<Long> processesAt(String pattern) {
    List<Long> found = new ArrayList<>();
    for (int i = 0; i < steps.size(); i++) {
      if (steps.get(i).matches(pattern)) {
        found.add(pids.get(i));
      }
    }
    return found;
  }

  /** The job has ended, so whoever waits for a step waits in vain. */
  synchronized void noMoreSteps(Throwable why) {
    waiting.forEach(hold -> hold.arrival.completeExceptionally(why));
  }

  private void listen() {
    while (!listener.isClosed()) {
      try {
        Socket socket = listener.accept();
        Daemons.start("gate", () -> attend(socket));
      } catch (IOException closed) {
        // The test is over.
      }
    }
  }

  private void attend(Socket socket) {
    try {
      socket.setSoTimeout(PATIENCE_SECONDS * 1000);
      DataInputStream in = new DataInputStream(socket.getInputStream());
      arrive(socket, in.readLong(), in.readUTF());
    } catch (IOException callerIsGone) {
      IOUtils.closeSocket(socket);
    }
  }

  private synchronized void arrive(Socket socket, long pid, String step) throws IOException {
    int earlier = Collections.frequency(steps, step);
    steps.add(step);
    pids.add(pid);
    for (Hold hold : List.copyOf(waiting)) {
      if (step.matches(hold.pattern)) {
        if (hold.toSkip-- == 0) {
          waiting.remove(hold);
          held.add(socket);
          hold.arrival.complete(new Arrival(socket, pid, earlier));
        } else {
          answer(socket, earlier);
        }
        return;
      }
    }
    boolean refused = false;
    for (var rule : refusalsLeft.entrySet()) {
      refused |= step.matches(rule.getKey()) && rule.setValue(rule.getValue() - 1) > 0;
    }
    answer(socket, refused ? Gate.REFUSED : earlier);
  }

  private static void answer(Socket socket, int answer) throws IOException {
    try (socket) {
      socket.getOutputStream().write(Ints.toByteArray(answer));
    }
  }

  @Override
  public synchronized void close() throws IOException {
    listener.close();
    held.forEach(IOUtils::closeSocket);
  }
}
