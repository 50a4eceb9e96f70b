package io.millrace.cluster.pages;

import com.google.common.io.CountingInputStream;
import io.millrace.cluster.wire.Secret;
import io.millrace.core.codec.Codec;
import io.millrace.core.page.PageFrames;
import io.millrace.tasktracker.exchange.PageRequest;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.security.MessageDigest;
import java.security.SecureRandom;

/** One end of a connection for pages. For one thread at a time. */
final class PageConnection implements Closeable {
  // Two bits apart, so that one flipped bit never makes another tag.
  static final int OPENED = 0x03;
  static final int PAGE = 0x05;
  static final int WAITING = 0x06;
  static final int END = 0x09;
  static final int FAILED = 0x0a;

  static final int SILENCE_MILLIS = 60_000;

  private static final int BUFFER_SIZE = 16 << 10;
  private static final int NONCE_SIZE = 16;
  private static final String CLIENT = "page client 2";
  private static final String SERVER = "page server 2";
  private static final SecureRandom NONCES = new SecureRandom();
  private static final Codec<PageRequest> REQUESTS = new Codec<>(PageRequest.class);

  final DataInputStream in;
  final DataOutputStream out;

  /** Replaced once the two sides know each other's hosts. */
  PageFrames frames = new PageFrames(false);

  boolean leavesHost;

  /** When it last became idle, by {@link System#nanoTime}. */
  long idleSince;

  private final CountingInputStream received;
  private final Socket socket;

  PageConnection(Socket socket) throws IOException {
    this.socket = socket;
    socket.setTcpNoDelay(true);
    socket.setKeepAlive(true);
    socket.setSoTimeout(SILENCE_MILLIS);
    received =
        new CountingInputStream(new BufferedInputStream(socket.getInputStream(), BUFFER_SIZE));
    in = new DataInputStream(received);
    out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream(), BUFFER_SIZE));
  }

  void authenticateAsClient(Secret secret, String host) throws IOException {
    byte[] nonces = exchangeNonces(NONCE_SIZE);
    prove(secret.sign(CLIENT, nonces));
    expect(secret.sign(SERVER, nonces));
    exchangeHosts(host);
  }

  /** Signs nothing for a caller that has not proved itself. */
  void authenticateAsServer(Secret secret, String host) throws IOException {
    byte[] nonces = exchangeNonces(0);
    expect(secret.sign(CLIENT, nonces));
    prove(secret.sign(SERVER, nonces));
    exchangeHosts(host);
    socket.setSoTimeout(0);
  }

  long bytesReceived() {
    return received.getCount();
  }

  private void exchangeHosts(String own) throws IOException {
    out.writeUTF(own);
    out.flush();
    leavesHost = !in.readUTF().equals(own);
    frames = new PageFrames(leavesHost);
  }

  void writeRequest(PageRequest request) throws IOException {
    byte[] bytes = REQUESTS.encode(request);
    out.writeShort(bytes.length);
    out.write(bytes);
    out.flush();
  }

  PageRequest readRequest() throws IOException {
    return REQUESTS.decode(in.readNBytes(in.readUnsignedShort()));
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  /** The server's nonce, then the client's. */
  private byte[] exchangeNonces(int ownOffset) throws IOException {
    byte[] nonces = new byte[2 * NONCE_SIZE];
    NONCES.nextBytes(nonces);
    out.write(nonces, ownOffset, NONCE_SIZE);
    out.flush();
    in.readFully(nonces, NONCE_SIZE - ownOffset, NONCE_SIZE);
    return nonces;
  }

  private void prove(byte[] signature) throws IOException {
    out.write(signature);
    out.flush();
  }

  private void expect(byte[] signature) throws IOException {
    if (!MessageDigest.isEqual(signature, in.readNBytes(signature.length))) {
      throw new IOException("the two sides do not share a secret and a version");
    }
  }
}
