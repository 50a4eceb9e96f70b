package io.millrace.cluster.rpc;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.security.token.TokenInfo;

/** What Hadoop IPC is told about these connections. */
@TokenInfo(SecretToken.Selector.class)
final class IpcProtocol {
  private static final int ROOM_FOR_HEADERS = 64 << 10;
  private static final int CONNECT_MILLIS = 5_000;

  private IpcProtocol() {}

  /** Ignores the site's files, whose IPC settings are meant for Hadoop's own services. */
  static Configuration configuration() {
    Configuration conf = new Configuration(false);
    conf.setClassLoader(IpcProtocol.class.getClassLoader());
    // Without this, a server that has a secret manager still admits callers that have no token.
    conf.set(CommonConfigurationKeys.HADOOP_SECURITY_AUTHENTICATION, "token");
    conf.setInt(
        CommonConfigurationKeys.IPC_MAXIMUM_DATA_LENGTH, Envelope.MAX_BODY + ROOM_FOR_HEADERS);
    conf.setInt(CommonConfigurationKeys.IPC_MAXIMUM_RESPONSE_LENGTH, Integer.MAX_VALUE);
    conf.setInt(CommonConfigurationKeys.IPC_SERVER_RPC_MAX_RESPONSE_SIZE_KEY, 4 << 20);
    conf.setInt(CommonConfigurationKeys.IPC_CLIENT_CONNECT_MAX_RETRIES_ON_SASL_KEY, 0);
    conf.setInt(CommonConfigurationKeys.IPC_CLIENT_CONNECT_MAX_RETRIES_ON_SOCKET_TIMEOUTS_KEY, 0);
    conf.setInt(CommonConfigurationKeys.IPC_CLIENT_CONNECT_TIMEOUT_KEY, CONNECT_MILLIS);
    return conf;
  }
}
