package io.millrace.cluster.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.cluster.remote.Gateway;
import io.millrace.cluster.wire.Daemons;
import io.millrace.core.graph.Payload;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** Sends what each job's tasks print to the jobtracker, as far as that never holds a task up. */
final class TaskLogs implements AutoCloseable {
  private static final int MAX_BYTES_A_SECOND = 1 << 20;

  private final Gateway gateway;
  private final Map<String, Unsent> jobs = new ConcurrentHashMap<>();
  private final ScheduledExecutorService sender =
      Executors.newSingleThreadScheduledExecutor(work -> Daemons.create("task logs", work));
  private volatile String worker = "";

  TaskLogs(Gateway gateway) {
    this.gateway = gateway;
    var unused =
        sender.scheduleWithFixedDelay(() -> jobs.forEach(this::send), 1, 1, TimeUnit.SECONDS);
  }

  void signAs(String workerId) {
    worker = workerId;
  }

  OutputStream open(String job) {
    return jobs.computeIfAbsent(job, id -> new Unsent());
  }

  /** Sends the rest of a job's output, and then runs an action. Does not block. */
  void close(String job, Runnable afterwards) {
    sender.execute(
        () -> {
          try {
            Unsent rest = requireNonNull(jobs.remove(job));
            send(job, rest);
            rest.close();
          } finally {
            afterwards.run();
          }
        });
  }

  @Override
  public void close() {
    sender.shutdownNow();
  }

  private void send(String job, Unsent unsent) {
    Payload text = unsent.take();
    try {
      if (text.size() > 0) {
        gateway.appendLog(job, worker, text);
      }
    } catch (IOException | InterruptedException e) {
      LoggerFactory.getLogger(TaskLogs.class).debug("Output of {} is only in this log", job, e);
    }
  }

  private static final class Unsent extends OutputStream {
    private ByteArrayOutputStream kept = new ByteArrayOutputStream(0);
    private long dropped;
    private boolean closed;

    @Override
    public void write(int value) {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
      int fitting = closed ? 0 : Math.min(length, MAX_BYTES_A_SECOND - kept.size());
      kept.write(bytes, offset, fitting);
      dropped += length - fitting;
    }

    synchronized Payload take() {
      if (dropped > 0) {
        String gap = "\n" + dropped + " more bytes are only in this tasktracker's log.\n";
        kept.writeBytes(gap.getBytes(UTF_8));
      }
      Payload text = Payload.of(kept.toByteArray());
      kept = new ByteArrayOutputStream(0);
      dropped = 0;
      return text;
    }

    /** A thread that outlives its job may still write. */
    @Override
    public synchronized void close() {
      closed = true;
    }
  }
}
