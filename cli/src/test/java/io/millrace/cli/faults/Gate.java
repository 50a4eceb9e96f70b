package io.millrace.cli.faults;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import org.apache.hadoop.conf.Configuration;

/** The job's side of {@link Gates}. A deaf one goes on waiting when its thread is interrupted. */
record Gate(int port, boolean deaf) implements Serializable {
  static final String PORT = "gate.port";
  static final String DEAF = "gate.deaf";
  static final String FULL = "No space left on device";
  static final int REFUSED = -1;

  static Gate of(Configuration conf) {
    return new Gate(conf.getInt(PORT, 0), conf.getBoolean(DEAF, false));
  }

  /** Waits for the test's leave, and returns how often the step was reached before. */
  int pass(String step) throws IOException {
    boolean interruptible = !deaf && !Thread.currentThread().isInterrupted();
    try (Socket socket = interruptible ? SocketChannel.open().socket() : new Socket()) {
      socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
      var out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
      out.writeLong(ProcessHandle.current().pid());
      out.writeUTF(step);
      out.flush();
      int answer = new DataInputStream(socket.getInputStream()).readInt();
      if (answer == REFUSED) {
        throw new IOException(FULL);
      }
      return answer;
    }
  }
}
