package io.millrace.cluster.control;

import io.millrace.cluster.control.ControlProtocol.AwaitCommands;
import io.millrace.cluster.control.ControlProtocol.Join;
import io.millrace.cluster.control.ControlProtocol.Reply;
import io.millrace.cluster.control.ControlProtocol.Request;
import io.millrace.cluster.control.ControlProtocol.Tell;
import io.millrace.cluster.rpc.RpcServer;
import io.millrace.core.codec.Codec;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.Worker;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The jobtracker's end of the control connections. */
public final class ControlServer implements RpcServer.Service {
  private static final long LONGEST_TICK_MILLIS = 250;
  private static final int FEWEST_TICKS_TO_TIMEOUT = 20;
  private static final int TICKS_TO_HEARTBEAT = 2;
  private static final int TICKS_TO_DOUBT = 4;

  /** Is told who comes and goes. None of its methods may block. */
  public interface Admission {
    /** Returns where the worker's reports go. Neither consumer blocks. */
    Consumer<Report> admit(Applicant applicant, Consumer<Command> commands);

    /** The worker has missed a heartbeat. Repeated while it stays silent. */
    default void overdue(Worker worker) {}

    /** The worker will be refused from now on. */
    default void dropped(Worker worker, String reason) {}
  }

  private final Admission admission;
  private final Duration timeout;
  private final Map<String, Member> members = new ConcurrentHashMap<>();

  /** With a timeout of zero, tasktrackers need no heartbeat and {@link #tick} is not called. */
  public ControlServer(Admission admission, Duration timeout) {
    this.admission = admission;
    this.timeout = timeout;
  }

  /** The pause between two ticks. */
  public long tickMillis() {
    return Math.max(1, Math.min(LONGEST_TICK_MILLIS, timeout.toMillis() / FEWEST_TICKS_TO_TIMEOUT));
  }

  /** Time is counted in these, so that a jobtracker that was paused does not blame its workers. */
  public void tick() {
    for (Member member : members.values()) {
      int silent = member.tick();
      if (silent * tickMillis() > timeout.toMillis() + tickMillis()) {
        drop(member.worker.id(), "it was silent for " + timeout.toMillis() / 1000.0 + " s");
      } else if (silent % TICKS_TO_DOUBT == 0) {
        admission.overdue(member.worker);
      } else if (silent == TICKS_TO_HEARTBEAT) {
        member.answer();
      }
    }
  }

  /** Gives a worker up, if it is still a member. */
  public synchronized void drop(String worker, String reason) {
    Member member = members.remove(worker);
    if (member != null) {
      admission.dropped(member.worker, reason);
      member.answer();
    }
  }

  @Override
  public CompletableFuture<byte[]> answer(byte[] bytes) throws IOException {
    Request request = ControlProtocol.REQUESTS.decode(bytes);
    if (request instanceof AwaitCommands await) {
      return take(await.news()).commandsAfter(await.received()).thenApply(this::reply);
    } else if (request instanceof Tell tell) {
      take(tell);
    } else {
      join((Join) request);
    }
    return CompletableFuture.completedFuture(reply(List.of()));
  }

  private synchronized void join(Join join) throws IOException {
    Codec.checkVersion(join.replyVersion(), ControlProtocol.REPLIES.version());
    Applicant applicant = join.applicant();
    String id = applicant.worker().id();
    if (members.containsKey(id)) {
      throw new IOException("A tasktracker with the id " + id + " has joined");
    }
    if (applicant.formerId() != null) {
      drop(applicant.formerId(), "it gave up its work and joined again as " + id);
    }
    Member member = new Member(applicant.worker());
    member.reportTo(admission.admit(applicant, member::send));
    members.put(id, member);
  }

  private Member take(Tell news) throws IOException {
    Member member = members.get(news.worker());
    if (member == null) {
      throw new IOException("The jobtracker knows no tasktracker " + news.worker());
    }
    member.take(news.sentBefore(), news.reports());
    return member;
  }

  private byte[] reply(List<Command> commands) {
    return ControlProtocol.REPLIES.encode(new Reply(commands, timeout.toMillis()));
  }
}
