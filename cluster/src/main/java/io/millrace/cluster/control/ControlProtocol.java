package io.millrace.cluster.control;

import io.millrace.core.codec.Codec;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Report;
import java.util.List;

/** The messages of a control connection. */
final class ControlProtocol {
  static final Codec<Request> REQUESTS = new Codec<>(Request.class);
  static final Codec<Reply> REPLIES = new Codec<>(Reply.class);

  sealed interface Request {}

  /** Names the version of the replies, since a tasktracker that cannot read them must not join. */
  record Join(Applicant applicant, int replyVersion) implements Request {}

  /** Answered with the commands after the first {@code received}, or with none after a while. */
  record AwaitCommands(Tell news, long received) implements Request {}

  /** The reports that follow the first {@code sentBefore}. */
  record Tell(String worker, long sentBefore, List<Report> reports) implements Request {}

  /** The timeout is the jobtracker's, or 0 if it has none. */
  record Reply(List<Command> commands, long timeoutMillis) {}

  private ControlProtocol() {}
}
