package io.millrace.cluster.control;

import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.Worker;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the jobtracker keeps for one tasktracker, so that each message takes effect once. */
final class Member {
  final Worker worker;

  private final Deque<Command> unconfirmed = new ArrayDeque<>();
  private long confirmed;
  private @Nullable CompletableFuture<List<Command>> waiting;
  private Consumer<Report> reports = report -> {};
  private long reportsTaken;
  private int silentTicks;

  Member(Worker worker) {
    this.worker = worker;
  }

  synchronized void reportTo(Consumer<Report> receiver) {
    reports = receiver;
  }

  synchronized void send(Command command) {
    unconfirmed.add(command);
    answer();
  }

  synchronized CompletableFuture<List<Command>> commandsAfter(long received) {
    if (received < confirmed) {
      // A call that its sender gave up has been overtaken by its successor.
      return CompletableFuture.completedFuture(List.of());
    }
    for (; confirmed < received; confirmed++) {
      unconfirmed.remove();
    }
    silentTicks = 0;
    answer();
    CompletableFuture<List<Command>> commands = new CompletableFuture<>();
    waiting = commands;
    if (!unconfirmed.isEmpty()) {
      answer();
    }
    return commands;
  }

  synchronized void take(long sentBefore, List<Report> batch) throws IOException {
    if (sentBefore > reportsTaken) {
      throw new IOException("Reports of " + worker.id() + " are missing");
    }
    while (reportsTaken < sentBefore + batch.size()) {
      reports.accept(batch.get((int) (reportsTaken++ - sentBefore)));
    }
  }

  /** Returns how many ticks have passed since the last call for commands. */
  synchronized int tick() {
    return ++silentTicks;
  }

  /** Answers the call that waits, if there is one. */
  synchronized void answer() {
    CompletableFuture<List<Command>> call = waiting;
    waiting = null;
    if (call != null) {
      call.complete(List.copyOf(unconfirmed));
    }
  }
}
