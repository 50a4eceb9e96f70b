package io.millrace.cluster.control;

import io.millrace.cluster.wire.Codec;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.Worker;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.security.token.TokenInfo;

/**
 * A tasktracker joins, and then keeps one call open for commands and at most one for reports, which
 * is what keeps each in order. No call is repeated: a broken connection is a lost tasktracker.
 */
@TokenInfo(ControlToken.Selector.class)
final class ControlProtocol {
  static final Codec<Request> REQUESTS = new Codec<>(Request.class);
  static final Codec<Reply> REPLIES = new Codec<>(Reply.class);

  sealed interface Request {}

  record Join(Worker worker) implements Request {}

  /** Answered once there is a command. */
  record AwaitCommands(String worker) implements Request {}

  record Tell(String worker, List<Report> reports) implements Request {}

  record Reply(List<Command> commands) {}

  private ControlProtocol() {}

  /** Ignores the site's files, whose IPC settings are meant for Hadoop's own services. */
  static Configuration configuration() {
    Configuration conf = new Configuration(false);
    conf.setClassLoader(ControlProtocol.class.getClassLoader());
    // Without this, a server that has a secret manager still admits callers that have no token.
    conf.set(CommonConfigurationKeys.HADOOP_SECURITY_AUTHENTICATION, "token");
    conf.setInt(CommonConfigurationKeys.IPC_MAXIMUM_RESPONSE_LENGTH, Integer.MAX_VALUE);
    conf.setInt(CommonConfigurationKeys.IPC_CLIENT_CONNECT_MAX_RETRIES_ON_SASL_KEY, 0);
    return conf;
  }
}
