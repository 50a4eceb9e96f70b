package io.millrace.cluster.process;

import com.google.common.util.concurrent.Uninterruptibles;
import io.millrace.cluster.wire.Daemons;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Worker;
import io.millrace.tasktracker.isolation.LastLines;
import io.millrace.tasktracker.isolation.ProcessGroup;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** One worker process as its driver sees it. For the thread of its {@link JobProcesses}. */
final class WorkerProcess {
  private static final int SECONDS_FOR_LAST_OUTPUT = 2;
  private static final int SIGNALLED = 128;

  final String id;
  final TaskJvm jvm;

  /** Whether it has set up the job, and stays to commit or abort it. */
  boolean holdsCommitter;

  private final ProcessGroup group;
  private final LastLines lastOutput = new LastLines();
  private final List<Command> unsent = new ArrayList<>();
  private Consumer<Command> commands = unsent::add;
  private @Nullable Worker description;
  private String whyKilled = "";
  private int silentSeconds;
  private boolean dismissed;

  /** Starts it. {@code onExit} runs on another thread once its output and its children are gone. */
  WorkerProcess(
      String id,
      TaskJvm jvm,
      ProcessBuilder builder,
      Overseer overseer,
      Consumer<WorkerProcess> onExit)
      throws IOException {
    this.id = id;
    this.jvm = jvm;
    group = ProcessGroup.start(builder);
    Thread output = Daemons.start("output of " + id, () -> forwardOutput(overseer));
    Daemons.start(
        "exit of " + id,
        () -> {
          group.leader().onExit().join();
          group.close();
          Uninterruptibles.joinUninterruptibly(output, SECONDS_FOR_LAST_OUTPUT, TimeUnit.SECONDS);
          onExit.accept(this);
        });
  }

  void instruct(WorkerOrders orders) {
    try {
      byte[] message = WorkerOrders.CODEC.encode(orders);
      DataOutputStream input = new DataOutputStream(group.leader().getOutputStream());
      input.writeInt(message.length);
      input.write(message);
      input.flush();
    } catch (IOException alreadyExited) {
      // Its exit is on the way, with the real cause.
    }
  }

  void joined(Worker worker, Consumer<Command> connection) {
    description = worker;
    commands = connection;
    unsent.forEach(connection);
    unsent.clear();
    heardFrom();
  }

  /** Null until it has joined. */
  @Nullable Worker description() {
    return description;
  }

  /** Kept until it has joined. */
  void send(Command command) {
    commands.accept(command);
  }

  void heardFrom() {
    silentSeconds = 0;
  }

  /** Counts a second, and returns how many have passed since it was heard from. */
  int tick() {
    return ++silentSeconds;
  }

  /** Tells it to exit, which lets a task's shutdown hooks run. */
  void dismiss() {
    dismissed = true;
    heardFrom();
    if (description == null) {
      group.close();
    }
    IOUtils.closeStream(group.leader().getOutputStream());
  }

  boolean isDismissed() {
    return dismissed;
  }

  void kill(String why) {
    whyKilled = why;
    group.close();
  }

  /** The rest of a sentence on how it ended, and its last output. */
  String describeExit() {
    int status = group.leader().exitValue();
    String signal =
        status > SIGNALLED && status < SIGNALLED + 32
            ? " (signal " + (status - SIGNALLED) + ")"
            : "";
    return (whyKilled.isEmpty() ? "exited with status " + status + signal : whyKilled)
        + "."
        + lastOutput.quote("Its last output:");
  }

  /** Passes on whole lines where it can, so that those of two workers do not mix. */
  private void forwardOutput(Overseer overseer) {
    byte[] buffer = new byte[8192];
    int held = 0;
    try (InputStream output = group.leader().getInputStream()) {
      for (int count; (count = output.read(buffer, held, buffer.length - held)) >= 0; ) {
        lastOutput.add(buffer, held, count);
        held += count;
        int end = held;
        while (end > 0 && buffer[end - 1] != '\n') {
          end--;
        }
        end = end == 0 && held == buffer.length ? held : end;
        overseer.print(buffer, end);
        held -= end;
        System.arraycopy(buffer, end, buffer, 0, held);
      }
    } catch (IOException closedAtExit) {
      // What was read is still passed on.
    }
    overseer.print(buffer, held);
  }
}
