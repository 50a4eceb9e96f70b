package io.millrace.cluster.wire;

import com.google.common.net.HostAndPort;
import java.net.InetSocketAddress;

/** Socket addresses as {@code HOST:PORT}. */
public final class Addresses {
  private Addresses() {}

  /** The result is unresolved if the host is unknown. */
  public static InetSocketAddress parse(String text) {
    HostAndPort parts = HostAndPort.fromString(text);
    return new InetSocketAddress(parts.getHost(), parts.getPort());
  }

  public static String text(InetSocketAddress address) {
    String host = address.getHostString();
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
  }
}
